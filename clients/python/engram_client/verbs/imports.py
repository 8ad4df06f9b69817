from engram_client.session import Session


class ImportVerbs(Session):
    pass

from engram_client.session import Session


class ExportVerbs(Session):
    pass

from engram_client.session import Session


class VaultVerbs(Session):
    pass

from engram_client.session import Session


class WalletVerbs(Session):
    pass

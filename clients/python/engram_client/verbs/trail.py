from engram_client.session import Session


class TrailVerbs(Session):
    pass

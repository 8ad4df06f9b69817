from tests.access.replay.case import EVERY_CALLER, Case


def memory(scene):
    return {"id": scene.memory}


def private(scene):
    return {"id": scene.private}


CASES = [
    Case("POST recall", lambda s: {"query": "ledger", "explain": True}, needs="recall", open_to=EVERY_CALLER),
    Case("POST recall", lambda s: {"query": "ledger", "project": s.project}, needs="recall", open_to="borrower"),
    Case("POST recall", lambda s: {"query": "ledger", "context": s.context}, needs="recall"),
    Case("GET memories", needs="recall", open_to=EVERY_CALLER),
    Case("GET memories", lambda s: {"project": s.project}, needs="recall", open_to="borrower"),
    Case("GET memories/{id}", memory, needs="recall", open_to="borrower"),
    Case("GET memories/{id}", private, needs="recall"),
    Case("PATCH memories/{id}", lambda s: memory(s) | {"commitment": "locked"}, needs="write recall"),
    Case("PATCH memories/{id}", lambda s: private(s) | {"exposure": "project"}, needs="write recall share"),
    Case("POST memories/exposure", lambda s: {"memories": [s.memory], "exposure": "private"}, needs="write share"),
    Case("DELETE memories/{id}", memory, needs="erase"),
    Case("GET memories/{id}/audience", memory, needs="recall"),
]

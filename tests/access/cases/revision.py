from memories.models import Memory
from tests.access.cases.memories import memory
from tests.access.replay.case import EVERY_CALLER, PEOPLE, Case

CHANGES = "write recall"


def furnish(scene):
    scene.retired = scene.owner.remember(scene.note(), project=scene.project)["id"]
    scene.owner.post(f"memories/{scene.retired}/correct", note=scene.note(also="borrower"))
    scene.owner.remember(scene.note(), commitment="locked", type="behavioral")


def retired(scene):
    return {"id": scene.retired}


def used(scene):
    scene.owner.recall("ledger")
    return {}


def neglected(scene):
    with scene.owner.tenant():
        Memory.objects.update(created_at="2001-01-01T00:00:00Z")
    return {}


CASES = [
    Case("POST brief", lambda s: {"task": "ledger"}, needs="recall", open_to=EVERY_CALLER),
    Case("POST brief", lambda s: {"task": "ledger", "context": s.context}, needs="recall"),
    Case("POST check", lambda s: {"claim": "The ledger is kept in Oslo."}, needs="recall", open_to=EVERY_CALLER),
    Case("POST recall", lambda s: {"query": "ledger", "as_of": "2999-01-01"}, needs="recall", open_to=EVERY_CALLER),
    Case("GET memories", lambda s: {"status": "retired"}, needs="recall", open_to=EVERY_CALLER),
    Case("GET memories/{id}", retired, needs="recall"),
    Case("POST memories/{id}/correct", lambda s: memory(s) | {"note": s.note(also="borrower")}, needs=CHANGES),
    Case("POST memories/{id}/retire", memory, needs=CHANGES),
    Case("POST memories/{id}/restore", retired, needs=CHANGES),
    Case("POST memories/{id}/feedback", lambda s: memory(s) | {"signal": "negative"}, needs=CHANGES),
    Case("GET memories/{id}/history", memory, needs="recall"),
    Case("GET timeline", needs="recall", open_to=EVERY_CALLER),
    Case("GET /brief", lambda s: {"task": "ledger"}, open_to=PEOPLE),
    Case("GET /brief/check", lambda s: {"claim": "The ledger is kept in Oslo."}, open_to=PEOPLE),
    Case("GET /timeline/changes", lambda s: {"ask": "ledger", "on": "2999-01-01"}, open_to=PEOPLE),
    Case("GET /memories/{id}/correct", memory),
    Case("POST /memories/{id}/correct", lambda s: memory(s) | {"note": s.note(also="borrower")}),
    Case("POST /memories/{id}/retire", memory),
    Case("POST /memories/{id}/restore", retired),
    Case("POST /memories/{id}/feedback", lambda s: memory(s) | {"signal": "positive"}),
    Case("TASK memories.tasks.apply_uses", used),
    Case("TASK memories.tasks.let_fade", neglected),
]

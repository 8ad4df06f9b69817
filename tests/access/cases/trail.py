from tests.access.replay.case import PEOPLE, Case
from tests.trail.evm import start_evm
from tests.trail.tampering import sealed_event
from trail import tasks

UNBOUND = f"{PEOPLE} agent"


def event(scene):
    return {"id": sealed_event(scene.owner, scene.name())}


def sealed(scene):
    event(scene)
    return {}


def waiting(scene):
    """Only the owner's organization has anything to seal."""
    tasks.seal()
    scene.owner.post("projects", name=scene.name())
    return {}


def unanchored(scene):
    start_evm(scene.monkeypatch, confirmations=1).fund()
    for step in (tasks.seal, tasks.anchor, tasks.anchor):
        step()
    return sealed(scene)


CASES = [
    Case("GET trail", sealed, needs="recall", open_to=UNBOUND),
    Case("GET trail/events", needs="recall", open_to=UNBOUND),
    Case("GET trail/events", lambda s: {"agent": str(s.users["agent"].id)}, needs="recall"),
    Case("GET trail/events/{id}/receipt", event, needs="recall"),
    Case("GET trail/consistency", lambda s: sealed(s) | {"since": 1}, needs="recall", open_to=UNBOUND),
    Case("GET trail/check", sealed, by="admin", needs="recall", open_to="stranger"),
    *(Case(f"GET /audit/{page}", sealed, open_to=PEOPLE) for page in ("proof", "events", "checkpoint")),
    Case("GET /audit/proof", lambda s: {"start": 0}, by="admin", open_to="stranger"),
    Case("GET /audit/receipts/{id}", event),
    Case("TASK trail.tasks.seal", waiting),
    Case("TASK trail.tasks.anchor", unanchored),
]

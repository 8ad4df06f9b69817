from accounts.secrets import organization_of
from suggestions.models import Recap
from tests.access.replay.case import EVERY_CALLER, PEOPLE, Case
from tests.cast import run_worker

DECIDES = "accept recall"
NOT_BOUND = f"{PEOPLE} agent"


def furnish(scene):
    items = [{"note": scene.note(also="agent"), "evidence": scene.text(also="agent")}]
    scene.recap = scene.agent.post("suggest", items=items)["id"]
    scene.owner.remember(f"Standup in {(room := scene.text().title())} is at 9:30.")
    scene.owner.remember(f"Standup in {room} is at 10:15.")
    scene.conflict = scene.owner.get("inbox", kind="conflict")["results"][0]["id"]
    scene.owner.post("observe", context=scene.context, messages=[{"role": "user", "text": scene.note()}])
    run_worker()


def recap(scene):
    return {"id": scene.recap}


def conflict(scene):
    return {"id": scene.conflict}


def settled(scene):
    scene.owner.post(f"recaps/{scene.conflict}/accept")
    return conflict(scene)


def closed(scene):
    scene.owner.post(f"contexts/{scene.context}/close")
    return {"organization_id": organization_of(scene.owner.token), "context_id": scene.context}


def stale(scene):
    with scene.owner.tenant():
        Recap.objects.update(created_at="2001-01-01T00:00:00Z")
    return {}


def observation(scene):
    return {"context": scene.context, "messages": [{"role": "user", "text": scene.note()}]}


CASES = [
    Case("POST observe", observation, needs="write"),
    Case("POST suggest", lambda s: {"items": [s.note()], "context": s.context}, needs="write"),
    Case("POST reflect", lambda s: {"context": s.context}, needs="write recall"),
    Case("POST reflect", lambda s: {"context": s.context, "recap": s.note()}, needs="write"),
    Case("GET inbox", needs="recall", open_to=EVERY_CALLER),
    Case("GET inbox", lambda s: {"sent": True, "status": "all"}, needs="recall", open_to=EVERY_CALLER),
    Case("GET inbox/count", needs="recall", open_to=EVERY_CALLER),
    Case("POST inbox/decide", lambda s: {"recaps": [s.recap, s.conflict], "decision": "accept"}, needs=DECIDES),
    Case("GET recaps/{id}", recap, needs="recall", open_to="agent"),
    Case("GET recaps/{id}", conflict, needs="recall"),
    Case("POST recaps/{id}/accept", recap, needs=DECIDES),
    Case("POST recaps/{id}/accept", conflict, needs=DECIDES),
    Case("POST recaps/{id}/reject", recap, needs=DECIDES),
    Case("POST recaps/{id}/undo", settled, needs=DECIDES),
    Case("GET mutes", needs="accept", open_to=NOT_BOUND),
    Case("POST mutes", lambda s: {"name": "scout"}, needs="accept", open_to="colleague borrower admin agent"),
    Case("DELETE mutes/{id}", lambda s: {"id": "scout"}, needs="accept", open_to="colleague borrower admin agent"),
    Case("GET /inbox", open_to=PEOPLE),
    Case("GET /inbox", lambda s: {"entry": s.conflict}),
    Case("GET /inbox/{id}", recap),
    Case("POST /inbox/{id}/accept", recap),
    Case("POST /inbox/{id}/reject", recap),
    Case("POST /inbox/{id}/undo", settled),
    Case("POST /inbox/decide", lambda s: {"recaps": [s.recap], "decision": "reject"}),
    Case("GET /inbox/mutes", open_to=PEOPLE),
    Case("POST /inbox/mutes", lambda s: {"name": "scout"}, open_to="colleague borrower admin"),
    Case("GET /inbox/suggest", open_to=PEOPLE),
    Case("POST /inbox/suggest", lambda s: {"note": s.note(), "context": s.context}),
    Case("GET /inbox/reflect", open_to=PEOPLE),
    Case("POST /inbox/reflect", lambda s: {"context": s.context, "recap": s.note()}),
    Case("TASK suggestions.tasks.go_through_context", closed),
    Case("TASK suggestions.tasks.sweep_contexts", lambda s: closed(s) and {}),
    Case("TASK suggestions.tasks.archive_nominations", stale),
]

from accounts.secrets import organization_of
from actions import chat
from memories.models import Memory
from recall.models import Turn
from tests.access.replay.case import EVERY_CALLER, PEOPLE, Case
from tests.cast import run_worker

QUESTION = "Where is the ledger kept?"


def furnish(scene):
    with scene.owner.actor() as actor:
        turn = chat.say(actor, message=f"Where is the ledger kept, asks {scene.text()}?")
    scene.thread, scene.turn = str(turn.thread), str(turn.id)
    run_worker()


def turn(scene):
    return {"id": scene.turn}


def written(scene):
    with scene.owner.tenant():
        Turn.objects.filter(id=scene.turn).update(answer=f"{scene.note()} [1]", answered_by="model-1:any")
    return {"id": scene.thread}


def unsure_pair(scene):
    scene.monkeypatch.setattr("suggestions.conflicts.in_conflict", lambda *arguments: True)
    other = scene.owner.remember(f"Lunch comes from {scene.text()}.")["id"]
    with scene.owner.tenant():
        older, newer = (Memory.objects.get(id=id).serial for id in (scene.private, other))
    return {"organization_id": organization_of(scene.owner.token), "older": older, "newer": newer, "group": ""}


CASES = [
    Case("POST ask", lambda s: {"question": QUESTION}, needs="recall", open_to=EVERY_CALLER),
    Case("POST ask", lambda s: {"question": QUESTION, "context": s.thread}, needs="recall"),
    Case("GET /chat", open_to=PEOPLE),
    Case("POST /chat/new", lambda s: {"message": QUESTION}, open_to=PEOPLE),
    Case("GET /chat/{id}", written),
    Case("POST /chat/{id}/say", lambda s: {"id": s.thread, "message": QUESTION}),
    Case("POST /chat/{id}/say", lambda s: {"id": s.thread, "message": f"Remember this: {s.note()}"}),
    Case("POST /chat/{id}/delete", lambda s: {"id": s.thread}),
    Case("POST /chat/turns/{id}/write", turn),
    Case("POST /chat/turns/{id}/pin", turn),
    Case("TASK suggestions.tasks.judge_pair", unsure_pair),
]

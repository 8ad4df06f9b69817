from django.utils import timezone

from sharing.models import HandOff
from tests.access.replay.case import EVERY_CALLER, PEOPLE, Case


def furnish(scene):
    owner = scene.owner
    scene.handoff = owner.post("handoffs", to="bo", notes=[scene.note(also="borrower")], ttl_seconds=3600)["id"]
    scene.known_to[owner.get(f"projects/{scene.project}")["name"]].add("sub_agent")
    task = owner.post("tasks", name=scene.name(also="sub_agent"), project=scene.project)
    scene.task = task["id"]
    scene.cast("sub_agent", task["token"])
    scene.borrower.get(f"memories/{scene.memory}")


def task(scene):
    return {"id": scene.task}


def finished_task(scene):
    scene.sub_agent.post(f"tasks/{scene.task}/result", result=scene.note(), suggest=[scene.note()])
    return task(scene)


def overdue(scene):
    with scene.owner.tenant():
        HandOff.objects.filter(id=scene.handoff).update(expires_at=timezone.now())
    return {}


CASES = [
    Case("POST grants", lambda s: {"to": ["di"], "memory": s.memory}, needs="share"),
    Case("POST grants", lambda s: {"to": ["di"], "context": s.context}, needs="share"),
    Case("POST grants", lambda s: {"to": ["di"], "project": s.project}, needs="share", open_to="borrower"),
    Case("GET grants", open_to=EVERY_CALLER),
    Case("GET grants", lambda s: {"received": True}, open_to=f"{PEOPLE} agent"),
    Case("POST grants/preview", lambda s: {"memory": s.memory}, needs="recall"),
    Case("POST grants/preview", lambda s: {"project": s.project}, needs="recall", open_to="borrower"),
    Case("DELETE grants/{id}", lambda s: {"id": s.grant}, needs="share"),
    Case("DELETE grants/{id}", lambda s: {"id": s.handoff}, needs="share"),
    Case("POST handoffs", lambda s: {"to": "di", "memories": [s.memory]}, needs="share"),
    Case("GET handoffs", open_to=EVERY_CALLER),
    Case("DELETE handoffs/{id}", lambda s: {"id": s.handoff}, needs="share"),
    Case("POST tasks", lambda s: {"name": "review", "memories": [s.memory]}, needs="share"),
    Case("GET tasks", open_to=EVERY_CALLER),
    Case("GET tasks/{id}", finished_task),
    Case("POST tasks/{id}/result", lambda s: task(s) | {"result": "Done."}, by="sub_agent", needs="write"),
    Case("POST tasks/{id}/close", finished_task, needs="share"),
    Case("GET reads", needs="recall", open_to=f"{PEOPLE} agent"),
    Case("GET audit", needs="recall", open_to=f"{PEOPLE} agent"),
    Case("TASK sharing.tasks.sweep_expired", overdue),
]

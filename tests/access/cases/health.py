from accounts.secrets import organization_of
from tests.access.cases.revision import neglected
from tests.access.replay.case import PEOPLE, Case


def started(scene):
    return {"organization_id": organization_of(scene.owner.token), "checkup_id": scene.owner.post("checkups")["id"]}


CASES = [
    Case("POST checkups", needs="recall", open_to=f"{PEOPLE} agent"),
    Case("GET health", needs="recall", open_to=f"{PEOPLE} agent"),
    Case("GET /health", open_to=PEOPLE),
    Case("POST /health/checkup", open_to=PEOPLE),
    Case("TASK suggestions.checkup.tasks.run_checkup", started),
    Case("TASK suggestions.checkup.tasks.schedule_checkups", neglected),
]

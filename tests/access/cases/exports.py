from tests.access.replay.case import EVERY_CALLER, PEOPLE, Case


def project(scene):
    return {"project": scene.project}


CASES = [
    Case("GET export", needs="recall", open_to=EVERY_CALLER),
    Case("GET export", lambda s: {"format": "yaml"}, needs="recall", open_to=EVERY_CALLER),
    Case("GET export", project, needs="recall", open_to="borrower"),
    Case("GET export/summary", needs="recall", open_to=EVERY_CALLER),
    Case("GET /export", open_to=PEOPLE),
    Case("GET /export/download", lambda s: {"project": "", "format": "yaml"}, open_to=PEOPLE),
    Case("GET /export/download", open_to=PEOPLE),
]

from tests.access.replay.case import PEOPLE, Case
from tests.connecting import consent_request


def allowing(scene):
    return {"request": consent_request(), "decision": "allow", "abilities": ["recall"]}


CASES = [
    Case("GET /consent", lambda s: {"request": consent_request()}, open_to=PEOPLE),
    Case("POST /consent", allowing, open_to=PEOPLE),
    Case("POST /consent", lambda s: allowing(s) | {"project": s.other_project}),
]

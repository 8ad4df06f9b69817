import re
from uuid import UUID

from tests.access.cases.keeping import failed
from tests.access.replay.case import EVERY_CALLER, PEOPLE, Case

EVER = {"after": str(UUID(int=0))}


def a_private_name(scene):
    return {"entity": scene.owner.get(f"memories/{scene.private}")["entities"][0]}


def something_to_undo(scene):
    browser = scene.browser("owner")
    page = browser.post(f"/memories/{scene.memory}/retire", headers={"Referer": "/account"}, follow=True)
    return {"ticket": re.search(r'name="ticket" value="(\w+)"', page.text)[1]}


def a_failure(scene):
    failed(scene)
    return {}


CASES = [
    Case("GET graph", needs="recall", open_to=EVERY_CALLER),
    Case("GET graph", a_private_name, needs="recall", open_to=EVERY_CALLER),
    Case("GET graph", lambda s: {"memory": s.memory}, needs="recall", open_to="borrower"),
    Case("GET graph", lambda s: {"memory": s.private}, needs="recall"),
    Case("GET calendar", needs="recall", open_to=EVERY_CALLER),
    Case("GET calendar", lambda s: {"cursor": s.private}, needs="recall"),
    Case("GET arrivals", lambda s: EVER, needs="recall", open_to=EVERY_CALLER),
    Case("GET access-map", needs="recall", open_to=f"{PEOPLE} agent"),
    Case("GET pending", needs="recall", open_to=f"{PEOPLE} agent"),
    Case("GET store", needs="recall", open_to=f"{PEOPLE} agent"),
    *(Case(f"GET {path}", open_to=PEOPLE) for path in ("/graph", "/timeline", "/sharing/map", "/system")),
    Case("GET /graph", lambda s: {"memory": s.memory}, open_to="borrower"),
    Case("GET /pulse", lambda s: EVER, open_to=PEOPLE),
    Case("POST /system/retry", a_failure, open_to=PEOPLE),
    Case("POST /memories/retire", lambda s: {"memories": [s.memory, s.private]}),
    Case("POST /memories/restore", lambda s: {"memories": [s.retired]}),
    Case("POST /undo", something_to_undo),
]

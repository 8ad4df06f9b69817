from tests.access.cases.accounts import agent, disabled_member, invitation, invited, member, removed_agent, token
from tests.access.cases.keeping import failed, source
from tests.access.cases.memories import memory, private
from tests.access.cases.places import context, folder, offer, offered, project
from tests.access.cases.sharing import finished_task
from tests.access.replay.case import EVERY_CALLER, PEOPLE, PUBLIC, Case
from tests.cast import Caller

PASSWORDS = {"password": "a long enough phrase", "again": "a long enough phrase"}
OWN_PAGES = """/memories /remember /share/people /sharing /sharing/with-me /sharing/handoffs
    /sharing/tasks /sharing/reads /sharing/transfers /projects /projects/new /projects/contexts /projects/contexts/new
    /agents /agents/archive /agents/new /tokens /tokens/new /members /sources /audit /account"""
ADMIN_PAGES = "/admin/ /admin/login/ /admin/jsi18n/ /admin/accounts/user/ /admin/accounts/invitation/ /members/invite"


def join_link(scene):
    return {"secret": scene.admin.post("invitations", name="newcomer")["url"].rpartition("/")[2]}


def offer_to_accept(scene):
    scene.browsers["successor"] = Caller(scene.successor.token, "di").browser()
    return offer(scene)


def disabling(scene):
    return {"action": "disable_person", "_selected_action": member(scene)["id"]}


def by_admin(route, request, **options):
    return Case(route, request, by="admin", **options)


CASES = [
    *(Case(f"GET {path}", open_to=PEOPLE) for path in OWN_PAGES.split()),
    *(by_admin(f"GET {path}", invited, open_to="stranger") for path in ADMIN_PAGES.split()),
    *(Case(f"GET {path}", open_to=PUBLIC) for path in ("/", "/admin", "/sign-in")),
    Case("GET /sign-in/{secret}", lambda s: {"secret": "egm_1_guess"}, open_to=PUBLIC, status=401),
    Case("GET /join/{secret}", join_link, open_to=PUBLIC),
    *(Case(f"POST {path}", open_to=f"{PEOPLE} nobody") for path in ("/sign-out", "/admin/logout/")),
    Case("POST /account", lambda s: PASSWORDS, open_to=PEOPLE),
    # Memories
    Case("GET /memories", lambda s: {"q": "ledger"}, open_to=PEOPLE),
    Case("GET /memories", lambda s: {"q": "ledger", "in": s.project}, open_to="borrower"),
    Case("GET /memories", lambda s: {"context": s.context}),
    Case("GET /memories", lambda s: {"source": s.source}, open_to=PEOPLE),
    Case("GET memories", lambda s: {"ids": [s.memory, s.private]}, needs="recall", open_to=EVERY_CALLER),
    Case("GET /memories/{id}", memory, open_to="borrower"),
    Case("GET /memories/{id}", private),
    Case("POST /memories/{id}/update", lambda s: memory(s) | {"exposure": "private"}),
    Case("POST /memories/{id}/delete", memory),
    Case("POST /memories/exposure", lambda s: {"memories": [s.memory], "exposure": "private"}),
    Case("POST /memories/delete", lambda s: {"memories": [s.memory, s.private]}),
    Case("POST /remember", lambda s: {"note": s.note(), "project": s.project}, open_to="borrower"),
    Case("GET /sources/{id}", source),
    Case("POST /sources/{id}/retry", failed),
    Case("POST /sources/{id}/delete", source),
    # Sharing
    Case("GET /share", lambda s: {"memories": s.memory}),
    Case("GET /share", lambda s: {"context": s.context}),
    Case("GET /share", lambda s: {"project": s.project}, open_to="borrower"),
    Case("POST /share", lambda s: {"memories": s.memory, "to": "di"}),
    Case("POST /share", lambda s: {"memories": s.memory, "to": "di", "how": "handoff"}),
    Case("POST /share/widen", lambda s: {"project": s.project, "memories": s.private}),
    Case("POST /sharing/grants/{id}/revoke", lambda s: {"id": s.grant}),
    Case("POST /sharing/tasks/{id}/close", finished_task),
    Case("GET /sharing/transfers", offered, open_to=PEOPLE),
    Case("POST /sharing/transfers/{id}/cancel", offer),
    Case("POST /sharing/transfers/{id}/accept", offer_to_accept, by="successor"),
    # Places
    Case("POST /projects/new", lambda s: {"name": "new"}, open_to=PEOPLE),
    Case("GET /projects/{id}", project, open_to="borrower"),
    Case("POST /projects/{id}/update", lambda s: project(s) | {"name": "renamed"}),
    Case("POST /projects/{id}/folders", lambda s: project(s) | {"folder": "/new"}, open_to="borrower"),
    Case("POST /projects/{id}/folders/forget", folder),
    Case("POST /projects/{id}/transfer", lambda s: project(s) | {"to": "di"}),
    Case("POST /projects/{id}/delete", project),
    Case("POST /projects/contexts/new", lambda s: {"name": "new", "project": s.project}, open_to="borrower"),
    Case("POST /projects/contexts/{id}/close", context),
    Case("POST /projects/contexts/{id}/delete", context),
    # Accounts
    Case("POST /agents/new", lambda s: {"name": "new"}, open_to=PEOPLE),
    Case("GET /agents/{id}", agent),
    Case("GET /agents/{id}", lambda s: agent(s) | {"query": "ledger"}),
    *(Case(f"POST /agents/{{id}}/{verb}", agent) for verb in ("pause", "resume", "remove")),
    Case("POST /agents/{id}/erase", removed_agent),
    Case("POST /tokens/new", lambda s: {"label": "new", "abilities": "recall", "agent": agent(s)["id"]}),
    Case("POST /tokens/{id}/revoke", token),
    by_admin("POST /members/invite", lambda s: {"name": "new"}, open_to="stranger"),
    by_admin("POST /members/invitations/{id}/withdraw", invitation),
    by_admin("POST /members/{id}/role", lambda s: member(s) | {"admin": "true"}),
    by_admin("POST /members/{id}/disable", member),
    by_admin("POST /members/{id}/enable", disabled_member),
    by_admin("POST /members/{id}/end-shares", disabled_member),
    by_admin("GET /admin/{app_label}/", lambda s: {"app_label": "accounts"}, open_to="stranger"),
    by_admin("POST /admin/accounts/user/", disabling, open_to="stranger"),
]

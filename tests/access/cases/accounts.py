from django.utils import timezone

from accounts.models import Invitation
from tests.access.replay.case import EVERY_CALLER, PEOPLE, Case

UNBOUND = f"{PEOPLE} agent"


def agent(scene):
    return {"id": str(scene.users["agent"].id)}


def removed_agent(scene):
    former = scene.owner.agent("former")
    former.remember(scene.note())
    return {"id": scene.owner.delete("agents/former")["id"]}


def token(scene):
    return {"id": scene.owner.post("tokens", label=scene.name())["id"]}


def member(scene):
    return {"id": str(scene.users["successor"].id)}


def disabled_member(scene):
    scene.admin.post("users/di/disable")
    return member(scene)


def invitation(scene):
    return {"id": scene.admin.post("invitations", name=scene.name(of="admin"))["id"]}


def invited(scene):
    invitation(scene)
    return {}


def stale_invitation(scene):
    with scene.owner.tenant():
        Invitation.objects.filter(**invitation(scene)).update(expires_at=timezone.now())
    return {}


CASES = [
    Case("GET whoami", open_to=EVERY_CALLER),
    Case("POST agents", lambda s: {"name": "new"}, needs="share", open_to=EVERY_CALLER),
    Case("GET agents", open_to=UNBOUND),
    Case("GET agents/{id}", agent),
    Case("DELETE agents/{id}", agent, needs="share"),
    Case("POST agents/{id}/pause", agent, needs="share"),
    Case("POST agents/{id}/resume", agent, needs="share"),
    Case("GET agents/{id}/memories", agent, needs="recall"),
    Case("POST agents/{id}/recall", lambda s: agent(s) | {"query": "ledger"}, needs="recall"),
    Case("DELETE agents/{id}/memories", removed_agent, needs="erase"),
    Case("POST tokens", lambda s: {"label": "new", "context": s.context}),
    Case("POST tokens", lambda s: {"label": "new", "agent": agent(s)["id"]}, needs="share"),
    Case("GET tokens", open_to=EVERY_CALLER),
    Case("DELETE tokens/{id}", token, needs="share"),
    Case("GET users", needs="share", open_to=EVERY_CALLER),
    Case("PATCH users/{id}", lambda s: member(s) | {"admin": True}, by="admin", needs="approve"),
    Case("POST users/{id}/disable", member, by="admin", needs="approve"),
    Case("POST users/{id}/enable", disabled_member, by="admin", needs="approve"),
    Case("POST users/{id}/end-shares", disabled_member, by="admin", needs="approve"),
    Case("POST invitations", lambda s: {"name": "new"}, by="admin", needs="approve", open_to="stranger"),
    Case("GET invitations", invited, by="admin", needs="approve", open_to="stranger"),
    Case("DELETE invitations/{id}", invitation, by="admin", needs="approve"),
    Case("TASK accounts.tasks.drop_expired", stale_invitation),
]

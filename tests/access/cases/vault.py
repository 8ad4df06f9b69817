from datetime import timedelta

from django.core.files.base import ContentFile
from django.utils import timezone

from tests.access.cases.artifacts import article
from tests.access.replay.case import PEOPLE, Case
from vault.models import Holding

# The vault belongs to no project, so a bound token has none.
UNBOUND = f"{PEOPLE} agent"


def file(scene, name="notes.txt"):
    return {"file": ContentFile(scene.note().encode(), name)}


def held(scene):
    memory = scene.owner.remember(scene.note())["id"]
    return {"id": scene.owner.post("vault", memory=memory)["cid"]}


def held_by_agent(scene):
    memory = scene.agent.remember(scene.note(also="agent"))["id"]
    return {"id": scene.agent.post("vault", memory=memory)["cid"], "agent": str(scene.users["agent"].id)}


def delegating(scene):
    return held(scene) | {"to": "bo"}


def delegated(scene):
    memory = scene.owner.remember(scene.note(also="borrower"))["id"]
    return scene.owner.post(f"vault/{scene.owner.post('vault', memory=memory)['cid']}/delegate", to="bo")


def capability(scene):
    return {"id": delegated(scene)["id"]}


def token(scene):
    return {"token": delegated(scene)["token"]}


def ending(scene):
    held(scene)
    with scene.owner.tenant():
        past = timezone.now() - timedelta(seconds=1)
        Holding.objects.update(warn_at=past, due_at=past)
    return {}


def furnish(scene):
    headers = {"Authorization": f"Bearer {scene.owner.token}"}
    assert scene.owner.client.post("/api/v1/vault", file(scene, scene.name()), headers=headers).status_code == 201


CASES = [
    Case("POST vault", file, needs="write", open_to=UNBOUND),
    Case("POST vault", lambda s: {"memory": s.memory}, needs="write recall"),
    Case("POST vault", lambda s: {"artifact": article(s)["id"]}, needs="write recall"),
    Case("GET vault", needs="recall", open_to=UNBOUND),
    Case("POST vault/recover", needs="write", open_to=UNBOUND),
    Case("GET vault/identity", open_to=f"{UNBOUND} elsewhere"),
    Case("GET vault/{id}", held, needs="recall"),
    Case("GET vault/{id}", held_by_agent, needs="recall"),
    Case("GET vault/{id}/status", held, needs="recall"),
    Case("POST vault/{id}/renew", held, needs="write"),
    Case("POST vault/{id}/prune", held, needs="write"),
    Case("POST vault/{id}/purge", held, needs="erase"),
    Case("POST vault/{id}/delegate", delegating, needs="share recall"),
    Case("GET capabilities", needs="recall", open_to=UNBOUND),
    Case("DELETE capabilities/{id}", capability, needs="share"),
    Case("POST capabilities/verify", token, by="borrower"),
    Case("POST capabilities/redeem", token, needs="recall", by="borrower"),
    Case("GET /vault", open_to=PEOPLE),
    Case("GET /vault/inactive", open_to=PEOPLE),
    Case("POST /vault/new", file, open_to=PEOPLE),
    Case("POST /vault/recover", open_to=PEOPLE),
    Case("POST /vault/verify", token, by="borrower"),
    Case("POST /vault/redeem", token, by="borrower"),
    Case("POST /vault/capabilities/{id}/revoke", capability),
    Case("GET /vault/objects/{id}", held),
    Case("GET /vault/objects/{id}/download", held),
    Case("POST /vault/objects/{id}/renew", held),
    Case("POST /vault/objects/{id}/prune", held),
    Case("POST /vault/objects/{id}/purge", held),
    Case("POST /vault/objects/{id}/delegate", delegating),
    Case("TASK vault.tasks.tend", ending),
]

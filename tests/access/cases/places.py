from tests.access.replay.case import EVERY_CALLER, PEOPLE, Case
from tests.cast import person


def project(scene):
    return {"id": scene.project}


def context(scene):
    return {"id": scene.context}


def folder(scene):
    scene.owner.post(f"projects/{scene.project}/folders", folder="/src/second")
    return project(scene) | {"folder": "/src/second"}


def offer(scene):
    scene.known_to[scene.owner.get(f"projects/{scene.project}")["name"]].add("successor")
    return {"id": scene.owner.post(f"projects/{scene.project}/transfer", to="di")["id"]}


def offered(scene):
    offer(scene)
    return {}


def furnish(scene):
    scene.cast("successor", person("di").token)


CASES = [
    Case("POST projects", lambda s: {"name": "new"}, needs="write", open_to=f"{PEOPLE} agent"),
    Case("GET projects", open_to=EVERY_CALLER),
    Case("GET projects/{id}", project, open_to="borrower"),
    Case("PATCH projects/{id}", lambda s: project(s) | {"name": "renamed"}, needs="write"),
    Case(
        "PATCH projects/{id}",
        lambda s: project(s) | {"default_exposure": "project"},
        needs="write share",
        open_to="borrower",
    ),
    Case("DELETE projects/{id}", project, needs="erase"),
    Case("POST projects/{id}/folders", lambda s: project(s) | {"folder": "/new"}, needs="write", open_to="borrower"),
    Case("DELETE projects/{id}/folders", folder, needs="write"),
    Case("POST projects/{id}/transfer", lambda s: project(s) | {"to": "di"}, needs="share erase"),
    Case("GET transfers", offered, open_to=f"{PEOPLE} agent"),
    Case("DELETE transfers/{id}", offer, needs="share"),
    Case("POST transfers/{id}/accept", offer, by="successor", needs="accept"),
    Case("POST contexts", lambda s: {"name": "new", "project": s.project}, needs="write", open_to="borrower"),
    Case("POST contexts", lambda s: {"name": s.context}, needs="write"),
    Case("GET contexts", open_to=EVERY_CALLER),
    Case("GET contexts", lambda s: {"project": s.project}, open_to="borrower"),
    Case("GET contexts/{id}", context),
    Case("POST contexts/{id}/close", context, needs="write"),
    Case("DELETE contexts/{id}", context, needs="erase"),
]

from tests.access.replay.case import PEOPLE, Case


def service(scene):
    return {"id": scene.owner.get("services")["results"][-1]["id"]}


def retired_service(scene):
    scene.owner.delete(f"tokens/{scene.owner.post('tokens', label=scene.name(), service=True)['id']}")
    return {"id": scene.owner.get("services")["results"][0]["id"]}


CASES = [
    Case("POST tokens", lambda s: {"label": "chatbot", "service": True}, needs="share", open_to=PEOPLE),
    Case("GET services", needs="share", open_to=f"{PEOPLE} agent"),
    Case("GET services/{id}/subjects", service, needs="share"),
    Case("DELETE services/{id}", retired_service, needs="share erase"),
    Case("GET subject/export", by="subject", needs="recall"),
    Case("DELETE subject", by="subject", needs="erase"),
]

from memories.models import Source
from tests.access.replay.case import EVERY_CALLER, Case


def source(scene):
    return {"id": scene.source}


def transcript(scene):
    return {"context": scene.context, "messages": [{"speaker": "Ana", "text": scene.note()}]}


def pending(scene):
    source_id = scene.owner.post("conversations", **transcript(scene))["id"]
    return {"organization_id": scene.users["owner"].organization_id, "source_id": source_id}


def due(scene):
    pending(scene)
    return {}


def failed(scene):
    source_id = pending(scene)["source_id"]
    with scene.owner.tenant():
        Source.objects.filter(id=source_id).update(status=Source.Status.FAILED)
    return {"id": source_id}


CASES = [
    Case("POST remember", lambda s: {"note": s.note()}, needs="write", open_to=EVERY_CALLER),
    Case("POST remember", lambda s: {"note": s.note(), "project": s.project}, needs="write", open_to="borrower"),
    Case("POST remember/batch", lambda s: {"items": [{"note": s.note(), "context": s.context}]}, needs="write"),
    Case("POST conversations", transcript, needs="write"),
    Case("GET sources", needs="recall", open_to=EVERY_CALLER),
    Case("GET sources/{id}", source),
    Case("GET sources/{id}/verbatim", source, needs="recall"),
    Case("POST sources/{id}/retry", failed, needs="write"),
    Case("DELETE sources/{id}", source, needs="erase"),
    Case("TASK memories.tasks.derive_source", pending),
    Case("TASK memories.tasks.sweep_sources", due),
]

from django.core.files.base import ContentFile

from memories.models import Source
from tests.access.replay.case import EVERY_CALLER, PEOPLE, Case
from tests.porting.files import finish, lines, upload


def file(scene):
    return {"file": ContentFile(lines({"text": scene.note()}).encode(), "notes.jsonl")}


def waiting(scene):
    return {"id": upload(scene.owner, lines({"text": scene.note()}), scene.name(), project=scene.project)["id"]}


def done(scene):
    return {"id": finish(scene.owner, waiting(scene))["id"]}


def failed(scene):
    run = waiting(scene)
    with scene.owner.tenant():
        Source.objects.filter(id=run["id"]).update(status="failed")
    return run


def queued(scene):
    return {"organization_id": scene.users["owner"].organization_id, "source_id": waiting(scene)["id"]}


def furnish(scene):
    done(scene)


CASES = [
    Case("POST imports", file, needs="write", open_to=EVERY_CALLER),
    Case("GET imports", needs="recall", open_to=EVERY_CALLER),
    Case("GET imports/{id}", waiting, needs="recall"),
    Case("POST imports/{id}/resume", failed, needs="write recall"),
    Case("POST imports/{id}/undo", done, needs="erase"),
    Case("GET /imports", open_to=PEOPLE),
    Case("POST /imports/new", file, open_to=PEOPLE),
    Case("GET /imports/{id}", waiting),
    Case("POST /imports/{id}/resume", failed),
    Case("POST /imports/{id}/undo", waiting),
    Case("TASK porting.tasks.advance_import", queued),
]

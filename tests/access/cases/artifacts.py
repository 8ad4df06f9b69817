from django.core.files.base import ContentFile

from memories.tasks import sweep_files
from tests.access.replay.case import EVERY_CALLER, PEOPLE, Case


def written(scene):
    return {"title": scene.name(), "text": scene.note()}


def article(scene):
    return {"id": scene.owner.post("artifacts", **written(scene), project=scene.project, exposure="private")["id"]}


def edit(scene):
    return article(scene) | written(scene)


def file(scene):
    return {"file": ContentFile(scene.note().encode(), "notes.md")}


def replacement(scene):
    return article(scene) | file(scene)


def orphan(scene):
    sweep_files()  # Of what other cases uploaded and rolled back.
    scene.owner.delete(f"artifacts/{article(scene)['id']}")
    return {}


def furnish(scene):
    article(scene)


CASES = [
    Case("POST artifacts", file, needs="write", open_to=EVERY_CALLER),
    Case("POST artifacts", edit, needs="write"),
    Case("POST articles", written, needs="write", open_to=EVERY_CALLER),
    Case("POST articles", edit, needs="write"),
    Case("POST artifacts/{id}/versions", replacement, needs="write"),
    Case("GET artifacts", needs="recall", open_to=EVERY_CALLER),
    Case("GET artifacts/{id}", article, needs="recall"),
    Case("GET artifacts/{id}/content", article, needs="recall"),
    Case("GET artifacts/{id}/text", article, needs="recall"),
    Case("GET articles/{id}", article, needs="recall"),
    Case("DELETE artifacts/{id}", article, needs="erase"),
    Case("GET /articles", open_to=PEOPLE),
    Case("POST /articles/new", written, open_to=PEOPLE),
    Case("POST /articles/preview", lambda s: {"text": "# Draft"}, open_to=PEOPLE),
    Case("POST /articles/upload", file, open_to=PEOPLE),
    Case("GET /articles/{id}", article),
    Case("GET /articles/{id}/progress", article),
    Case("GET /articles/{id}/download", article),
    Case("GET /articles/{id}/edit", article),
    Case("POST /articles/{id}/edit", edit),
    Case("GET /articles/{id}/upload", article),
    Case("POST /articles/{id}/upload", replacement),
    Case("POST /articles/{id}/delete", article),
    Case("TASK memories.tasks.sweep_files", orphan),
]

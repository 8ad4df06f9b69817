"""Small files in each format, and importing them as a worker would."""

import json
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from django.core.files.uploadedfile import SimpleUploadedFile

from accounts.secrets import organization_of
from porting.tasks import advance_import

MAY_24 = 1684922400  # 2023-05-24 10:00 UTC


def lines(*records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


def zipped(files):
    packed = BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def node(parent, role, *parts, at=None, kind="text", **more):
    message = {"author": {"role": role}, "create_time": at, "content": {"content_type": kind, "parts": parts}, **more}
    return {"id": None, "parent": parent, "message": message}


def chat(id, *texts, title="Garden"):
    """A ChatGPT conversation in which the user and the assistant take turns."""
    mapping = {
        f"{id}-{n}": node(f"{id}-{n - 1}", ("user", "assistant")[n % 2], text, at=MAY_24 + n, id=f"{id}-{n}")
        for n, text in enumerate(texts)
    }
    return {
        "id": id,
        "title": title,
        "create_time": MAY_24,
        "current_node": f"{id}-{len(texts) - 1}",
        "mapping": mapping,
    }


def upload(caller, content, name="export", expect=202, **fields):
    content = json.dumps(content) if isinstance(content, list) else content
    file = SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
    headers = {"Authorization": f"Bearer {caller.token}", **caller.headers}
    response = caller.client.post("/api/v1/imports", {"file": file, **fields}, headers=headers)
    assert response.status_code == expect, response.content
    return response.json()


def step(caller, run):
    advance_import(organization_of(caller.token), run["id"])


def finish(caller, run):
    for _ in range(100):
        step(caller, run)
        if (run := caller.get(f"imports/{run['id']}"))["status"] != "pending":
            return run
    raise AssertionError(f"The import does not end: {run}")


def imported(caller, content, name="export", **fields):
    return finish(caller, upload(caller, content, name, **fields))

"""Exporting, importing and editing archives, as the tests do it."""

import io
import json
import zipfile

from django.core.files.base import ContentFile

from tests.cast import run_worker


def exported(caller, **query):
    response = caller.client.get("/api/v1/export", query, headers={"Authorization": f"Bearer {caller.token}"})
    assert response.status_code == 200, response.content
    return response.getvalue()


def members(archive):
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def rows(archive, part):
    held = members(archive)
    return [
        json.loads(line) for name in sorted(held) if name.startswith(f"{part}/0") for line in held[name].splitlines()
    ]


def zipped(held):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as opened:
        for name, content in held.items():
            opened.writestr(name, content)
    return archive.getvalue()


def edited(archive, **parts):
    """The archive with these parts' rows in place of its own."""
    lines = {f"{part}/000000.jsonl": "\n".join(map(json.dumps, new)) for part, new in parts.items()}
    return zipped(members(archive) | lines)


def post_file(caller, path, content, name="export.zip", **fields):
    headers = {"Authorization": f"Bearer {caller.token}"}
    return caller.client.post(f"/api/v1/{path}", {"file": ContentFile(content, name), **fields}, headers=headers)


def upload(caller, content, **fields):
    return post_file(caller, "imports", content, **fields)


def imported(caller, content, **fields):
    """The report of a finished import."""
    response = upload(caller, content, **fields)
    assert response.status_code < 300, response.content
    run_worker()
    report = caller.get(f"imports/{response.json()['id']}")
    assert report["status"] == "ready", report
    return report

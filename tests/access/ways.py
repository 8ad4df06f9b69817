"""One request through REST, MCP or a page, with its whole reply as text."""

import io
import json
import zipfile
from dataclasses import dataclass
from urllib.parse import urlencode

from django.conf import settings
from django.core.files import File
from django.test import Client

from accounts.errors import Refusal
from engram_site.api.endpoint import caller
from engram_site.api.problems import problem_for
from engram_site.mcp.server import call_tool


@dataclass(frozen=True)
class Answer:
    status: int
    body: str
    headers: str = ""

    @property
    def whole(self):
        return f"{self.headers}\n{self.body}"

    @property
    def data(self):
        return json.loads(self.body)


class SubjectKey(str):
    """A service token, with the subject that its requests name."""

    def __new__(cls, token, subject):
        key = super().__new__(cls, token)
        key.subject = subject
        return key


def rest(token, method, path, fields, client=None, headers=None):
    client = client or Client()
    url, headers = f"/api/v1/{path}", _bearer(token) | (headers or {})
    if method in ("GET", "DELETE"):
        return _answer(client.generic(method, f"{url}?{urlencode(fields, doseq=True)}", headers=headers))
    if _rewind_files(fields):
        return _answer(client.post(url, fields, headers=headers))
    return _answer(client.generic(method, url, json.dumps(fields), "application/json", headers=headers))


def tool(token, name, fields):
    """What the MCP server does with a call, less the transport."""
    try:
        with caller(_bearer(token), over_mcp=True) as actor:
            return Answer(200, json.dumps(call_tool(actor, name, fields)))
    except Refusal as refusal:
        return Answer(refusal.status, problem_for(refusal).as_json().decode())


def page(browser, method, path, fields, headers=None):
    _rewind_files(fields)
    if method == "POST":
        response = browser.post(path, fields, headers=headers)
    else:
        response = browser.generic(method, f"{path}?{urlencode(fields, doseq=True)}", headers=headers)
    answer = _answer(response)
    onward = response.get("Location") or response.get("HX-Redirect") or ""
    to_sign_in = onward.startswith((settings.LOGIN_URL, "/admin/login")) and "next=" in onward
    return Answer(401, answer.body, answer.headers) if to_sign_in else answer


def _bearer(token):
    subject = {"Engram-Subject": token.subject} if isinstance(token, SubjectKey) else {}
    return {"Authorization": f"Bearer {token}", **subject} if token else {}


def _rewind_files(fields):
    files = [value for value in fields.values() if isinstance(value, File)]
    for file in files:
        file.seek(0)
    return files


def _answer(response):
    content = response.getvalue()
    if content.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        content = b"\n".join(name.encode() + archive.read(name) for name in archive.namelist())
    return Answer(response.status_code, content.decode(errors="replace"), response.serialize_headers().decode())

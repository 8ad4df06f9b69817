"""Callers of the REST API, and the worker, as tests drive them."""

import json
from contextlib import contextmanager
from urllib.parse import urlencode

from django.test import Client

from accounts.secrets import organization_of
from accounts.tenancy import tenant
from accounts.tokens import authenticated
from accounts.users import organization_ids
from actions import operator
from memories.models import Source
from memories.tasks import derive_source
from porting.tasks import advance_import


class Caller:
    """One token. Each call asserts success, or the status given as `expect`, and returns the JSON."""

    def __init__(self, token, name, headers=None):
        self.token, self.name, self.headers = token, name, headers or {}
        self.client = Client()

    def send(self, method, path, body=None, headers=None):
        data = body if isinstance(body, str | bytes) else json.dumps(body) if body is not None else ""
        return self.client.generic(
            method,
            path if path.startswith(("/", "http")) else f"/api/v1/{path}",
            data,
            content_type="application/json",
            headers={"Authorization": f"Bearer {self.token}", **self.headers, **(headers or {})},
        )

    def call(self, method, path, /, expect=None, **fields):
        if method in ("GET", "DELETE"):
            response = self.send(method, f"{path}?{urlencode(fields, doseq=True)}" if fields else path)
        else:
            response = self.send(method, path, fields)
        assert response.status_code == expect if expect else response.status_code < 300, response.content
        return response.json() if response.content else None

    def get(self, path, /, **fields):
        return self.call("GET", path, **fields)

    def post(self, path, /, **fields):
        return self.call("POST", path, **fields)

    def patch(self, path, /, **fields):
        return self.call("PATCH", path, **fields)

    def delete(self, path, /, **fields):
        return self.call("DELETE", path, **fields)

    def remember(self, note, **fields):
        """The first memory that the note became."""
        return self.post("remember", note=note, **fields)["memories"][0]

    def recall(self, query, **fields):
        """The texts found, best first."""
        return [hit["text"] for hit in self.post("recall", query=query, **fields)["results"]]

    def reads(self, **fields):
        """The texts of all that this caller can list."""
        return {memory["text"] for memory in self.get("memories", limit=200, **fields)["results"]}

    def grant(self, to, **fields):
        return self.post("grants", to=to.name, **fields)["grants"][0]

    def agent(self, name):
        return Caller(self.post("agents", name=name)["token"], name)

    def with_token(self, **fields):
        return Caller(self.post("tokens", label="test", **fields)["token"], fields.get("agent", self.name))

    def as_subject(self, name):
        """With a service token."""
        return Caller(self.token, name, {"Engram-Subject": name.encode().decode("latin-1")})

    def in_session(self, project=None, context=None):
        headers = {"Engram-Project": project, "Engram-Context": context}
        return Caller(self.token, self.name, self.headers | {name: value for name, value in headers.items() if value})

    def tenant(self):
        return tenant(organization_of(self.token))

    @contextmanager
    def actor(self):
        with authenticated(self.token) as actor:
            yield actor

    def browser(self):
        """A client that is signed in to the Explorer as this person."""
        client = Client()
        client.get(operator.sign_in_path(self.name, self.get("whoami")["organization"]))
        return client


def person(name, organization="acme", admin=False):
    token = operator.add_person(name, organization, admin).token
    return Caller(operator.add_token(name, organization, approve=True) if admin else token, name)


def run_worker():
    """Run the derivation task for each pending source until it is ready or has failed once more."""
    for organization_id in organization_ids():
        with tenant(organization_id):
            pending = list(Source.objects.filter(status="pending").order_by("id"))
        for source in pending:
            if source.channel == "import":
                _run_import(source)
                continue
            progress = None
            while source.status == "pending" and source.passages_derived != progress:
                progress = source.passages_derived
                derive_source(organization_id, str(source.id))
                with tenant(organization_id):
                    source.refresh_from_db()


def _run_import(source):
    going = Source.objects.filter(id=source.id, status="pending", attempts__lte=source.attempts)
    for _ in range(1000):
        advance_import(source.organization_id, str(source.id))
        with tenant(source.organization_id):
            if not going.exists():
                return

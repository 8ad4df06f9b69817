"""Real things for the generated requests to name. Each operation gets its own, since some destroy what they name."""

import time
from collections.abc import Callable, Iterable
from itertools import count
from typing import Any

from benchmarks.client import STALL_SECONDS, Client, Json
from benchmarks.core import Core
from benchmarks.stage import Stage

# Optional references, which a generated value would only turn into a 404.
UNSET = """cursor supersedes pin_project pin_context evidence detach agent source after place ids path sender reader
    repositories members leader reviewer crew worker layer version if_version artifact recipient issuer proof"""


class Furnisher(Stage):
    """An admin whose token may approve."""

    def __init__(self, core: Core) -> None:
        core.ask("user", "add", "fuzzed-admin", "--org", core.organization, "--admin")
        token = core.ask("token", "add", "fuzzed-admin", "--org", core.organization, "--approve")["token"]
        notes = (f"Crate {number} is kept in the north shed." for number in count())
        super().__init__(core.url, Client(core.url, name="fuzzed-admin", token=token), notes)
        self.colleague, self.bystander, self.leaver = map(core.add_user, ("colleague", "bystander", "leaver"))
        self.workspace = self.scope("workspace")
        factory = self.scope("factory", self.workspace)
        self.workflow = self.scope("workflow", factory)
        self.post("scopes", kind="worker", name=self.helper, parent=factory)
        self.as_helper.post("runs", context="run", workflow=self.workflow)

    def scope(self, kind: str = "workspace", parent: str | None = None) -> Any:
        return self.post("scopes", kind=kind, name=self.name(), parent=parent)["id"]

    def note(self, scope: str | None = None) -> Any:
        return self.post("notes", title=self.name(), body=self.text(), scope=scope or self.workspace)["id"]

    def proposal(self) -> Any:
        return self.as_helper.post("proposals", context="run", layer="worker", title=self.name(), body="Test.")["id"]

    def learning(self, *steps: str) -> Any:
        made = self.post(f"proposals/{self.proposal()}/learning")["id"]
        for step in steps:
            self.post(f"learning/{made}/{step}", **WORKS[f"POST learning/{{id}}/{step}"])
        return made

    def factory(self) -> Any:
        made = self.scope("factory", self.workspace)
        self.post(f"factories/{made}/versions")
        return made

    def pack(self) -> Any:
        return self.post("packs", name=self.name(), notes=[self.note()])["id"]

    def conflict(self) -> Any:
        self.user.remember_all(["I love tea.", "I hate tea."])
        return self.user.get("inbox?kind=conflict")["results"][0]["id"]

    def repository(self) -> Any:
        return self.post("repositories", remote=f"git@example.invalid:a/{self.name()}")["repository"]["id"]

    def offer(self) -> Any:
        project = self.colleague.post("projects", name=self.name())["id"]
        return self.colleague.post(f"projects/{project}/transfer", to=self.user.name)["id"]

    def capability(self) -> Any:
        return self.post(f"vault/{self.stored()}/delegate", to=self.colleague.name)

    def subject(self) -> Json:
        """The headers of one that has a memory."""
        token = self.post("tokens", label=self.name(), service=True)["token"]
        Client(self.url, name="subject", token=token, as_subject=True).post("remember", note=self.text())
        return {**_bearer(token), "Engram-Subject": "subject"}

    def service(self) -> Any:
        self.subject()
        return max(service["id"] for service in self.every("services"))

    def sealed_event(self) -> Any:
        event = self.user.get("audit?limit=200")["results"][-1]["id"]
        deadline = time.monotonic() + STALL_SECONDS
        while not self.user.get("trail")["checkpoint"] and time.monotonic() < deadline:
            time.sleep(1)
        return event

    def after(self, made: str, method: str, path: str) -> str:
        self.send(method, path.format(made))
        return made


def _bearer(token: str) -> Json:
    return {"Authorization": f"Bearer {token}"}


def _own_task(stage: Furnisher) -> Json:
    task = stage.post("tasks", name=stage.name())
    return {"id": task["id"], "headers": _bearer(task["token"])}


def _named_scope(stage: Furnisher) -> Json:
    name = stage.name()
    return {"id": stage.post("scopes", kind="workspace", name=name)["id"], "works": {"name": name}}


def _titled_note(stage: Furnisher) -> Json:
    note = stage.user.get(f"notes/{stage.note()}")
    return {"id": note["id"], "works": {"title": note["title"]}}


def _ordered_scope(stage: Furnisher) -> Json:
    scope = stage.scope()
    return {"id": scope, "works": {"notes": [stage.note(scope)]}}


def _with_folder(stage: Furnisher) -> Json:
    folder = f"/{stage.name()}"
    return {"id": stage.post("projects", name=stage.name(), folder=folder)["id"], "works": {"folder": folder}}


def _installed_pack(stage: Furnisher) -> Json:
    pack, where = stage.pack(), {"workspace": stage.scope()}
    stage.post(f"packs/{pack}/install", **where)
    return {"id": pack, "works": where}


def _service_without_tokens(stage: Furnisher) -> Json:
    label = stage.name()
    stage.send("DELETE", f"tokens/{stage.post('tokens', label=label, service=True)['id']}")
    return {"id": next(service["id"] for service in stage.every("services") if service["name"] == label)}


def _redeemable(stage: Furnisher) -> Json:
    return {"works": {"token": stage.capability()["token"]}, "headers": _bearer(stage.colleague.token)}


Maker = Callable[[Furnisher], Any]

# What `{id}` names, by the start of the path.
IDS: dict[str, Maker] = {
    "agents": Stage.agent,
    "articles": Stage.article,
    "artifacts": Stage.article,
    "capabilities": lambda stage: stage.capability()["id"],
    "contexts": Stage.context,
    "factories": Furnisher.factory,
    "grants": Stage.grant,
    "handoffs": Stage.handoff,
    "imports": Stage.imported,
    "invitations": lambda stage: stage.post("invitations", name=stage.name())["id"],
    "learning": Furnisher.learning,
    "memories": Stage.memory,
    "mutes": lambda stage: stage.bystander.name,
    "notes": Furnisher.note,
    "packs": Furnisher.pack,
    "projects": Stage.project,
    "proposals": Furnisher.proposal,
    "recaps": Stage.recap,
    "repositories": Furnisher.repository,
    "scopes": Furnisher.scope,
    "services": Furnisher.service,
    "sources": Stage.source,
    "tasks": Stage.task,
    "tokens": Stage.token,
    "trail": Furnisher.sealed_event,
    "transfers": Furnisher.offer,
    "users": lambda stage: stage.bystander.name,
    "vault": Stage.stored,
    "wallets": lambda stage: stage.colleague.name,
}
# Operations that need a thing in a certain state, another caller, or arguments that fit it.
SPECIAL: dict[str, Callable[[Furnisher], Json]] = {
    "DELETE agents/{id}/memories": lambda stage: {"id": stage.after(stage.agent(), "DELETE", "agents/{}")},
    "POST memories/{id}/restore": lambda stage: {"id": stage.retired_memory()},
    "POST recaps/{id}/undo": lambda stage: {"id": stage.after(stage.conflict(), "POST", "recaps/{}/reject")},
    "POST learning/{id}/evaluate": lambda stage: {"id": stage.learning("review")},
    "POST learning/{id}/release": lambda stage: {"id": stage.learning("review", "evaluate")},
    "POST tasks/{id}/result": _own_task,
    "DELETE scopes/{id}": _named_scope,
    "POST scopes/{id}/order": _ordered_scope,
    "POST scopes/{id}/roles": lambda stage: {"works": {"name": stage.colleague.name, "role": "reader"}},
    "POST notes/{id}/delete": _titled_note,
    "DELETE projects/{id}/folders": _with_folder,
    "POST projects/{id}/transfer": lambda stage: {"works": {"to": stage.colleague.name}},
    "GET subject/export": lambda stage: {"headers": stage.subject()},
    "DELETE subject": lambda stage: {"headers": stage.subject()},
    "POST capabilities/verify": _redeemable,
    "POST capabilities/redeem": _redeemable,
    "POST grants": lambda stage: {"works": {"to": [stage.helper], "memory": stage.memory()}},
    "POST grants/preview": lambda stage: {"works": {"memory": stage.memory()}},
    "POST handoffs": lambda stage: {"works": {"to": stage.helper, "notes": [stage.text()]}},
    "POST vault": lambda stage: {"works": {"memory": stage.memory()}},
    "POST mutes": lambda stage: {"works": {"name": stage.bystander.name}},
    "POST inbox/decide": lambda stage: {"works": {"recaps": [stage.recap()], "decision": "accept"}},
    "POST proposals/decide": lambda stage: {"works": {"proposals": [stage.proposal()], "decision": "approve"}},
    "POST runs": lambda stage: {"works": {"context": stage.name(), "workflow": stage.workflow}},
    "POST packs": lambda stage: {"works": {"name": stage.name(), "notes": [stage.note()]}},
    "POST notes/reviewed": lambda stage: {"works": {"notes": [stage.note()]}},
    "GET arrivals": lambda stage: {"works": {"after": stage.memory()}},
    "POST packs/{id}/uninstall": _installed_pack,
    "DELETE services/{id}": _service_without_tokens,
    "POST users/{id}/end-shares": lambda stage: {"id": stage.after(stage.leaver.name, "POST", "users/{}/disable")},
}
_MESSAGES = {"context": "talk", "messages": [{"speaker": "Ana", "role": "user", "text": "I always use tabs."}]}
# Arguments that work, where they do not depend on what was made.
WORKS: dict[str, Json] = {
    "POST agents": {"name": "plain"},
    "POST invitations": {"name": "invited"},
    "POST conversations": _MESSAGES,
    "POST observe": _MESSAGES,
    "POST reflect": {"context": "recapped", "recap": ["We chose the north shed."]},
    "POST recall": {"query": "Where is crate 3 kept?", "explain": True},
    "POST check": {"claim": "Crate 3 is kept in the north shed."},
    "POST ask": {"question": "Where is crate 3 kept?"},
    "POST articles": {"title": "Sheds", "text": "The sheds are locked at five."},
    "POST artifacts": {"title": "Locks", "text": "The sheds are locked at six."},
    "POST imports": {"file": '[{"text": "The yard is swept on Fridays."}]'},
    "POST tokens": {"label": "plain"},
    "POST memories/{id}/correct": {"note": "The crate has moved."},
    "POST proposals": {"title": "Gates", "body": "Shut them."},
    "POST agents/{id}/recall": {"query": "Where is crate 3 kept?"},
    "POST remember": {"note": "The gate is green."},
    "POST remember/batch": {"items": [{"note": "The fence is white."}]},
    "POST suggest": {"items": [{"note": "The roof leaks."}]},
    "POST notes": {"title": "Keys", "body": "Return them."},
    "POST projects": {"name": "plain"},
    "POST contexts": {"name": "plain"},
    "POST tasks": {"name": "errand"},
    "POST artifacts/{id}/versions": {"text": "The sheds are locked at seven."},
    "POST projects/{id}/folders": {"folder": "/plain"},
    "POST repositories": {"remote": "git@example.invalid:a/plain"},
    "PATCH repositories/{id}": {"approved": False},
    "POST scopes": {"kind": "workspace", "name": "plain"},
    "PATCH scopes/{id}": {"name": "renamed"},
    "PATCH notes/{id}": {"revision": 1, "body": "Reworded."},
    "POST notes/import": {"files": [{"name": "rules.md", "text": "# Commits\nKeep them small."}]},
    "POST factories/{id}/restore": {"version": 1},
    "POST learning/{id}/review": {"draft": 1},
    "POST learning/{id}/evaluate": {"draft": 1, "passed": True, "evaluation": "It passed."},
    "POST learning/{id}/release": {"draft": 1},
    "POST wallets/{id}/fund": {"amount": "5"},
    "POST wallets/{id}/cap": {"cap": "5"},
    "GET trail/consistency": {"since": 1},
}


def furnish(stage: Furnisher, schema: Json) -> Json:
    """What `hooks.py` reads."""
    memory = stage.memory()
    fields = dict.fromkeys([*UNSET.split(), "id"]) | {
        "project": stage.project(),
        "context": "fuzzed",
        "memory": memory,
        "memories": [memory],
        "to": stage.colleague.name,
        "user": stage.colleague.name,
        "scope": stage.workspace,
        "workspace": stage.workspace,
        "parent": stage.workspace,
        "workflow": stage.workflow,
    }
    stage.post("contexts", name="fuzzed", project=fields["project"])
    stage.post("contexts", name="fuzzed")
    own = {label: _own(stage, label, spec) for label, spec in operations(schema)}
    return {"headers": _bearer(stage.user.token), "fields": fields, "operations": own}


def operations(schema: Json) -> Iterable[tuple[str, Json]]:
    for path, methods in schema["paths"].items():
        for method, spec in methods.items():
            yield f"{method.upper()} {path}", spec


def _own(stage: Furnisher, label: str, spec: Json) -> Json:
    route = label.replace("/api/v1/", "")
    own = SPECIAL[route](stage) if route in SPECIAL else {}
    if "{id}" in route and "id" not in own:
        own["id"] = IDS[route.split()[1].split("/")[0]](stage)
    if route in WORKS or not spec.get("requestBody", {}).get("required"):
        own.setdefault("works", WORKS.get(route, {}))
    return own

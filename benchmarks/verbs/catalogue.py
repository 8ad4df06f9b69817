"""The verbs, each as REST, MCP, the command line and a page take it.

A word in braces is a new thing, made before the clock starts by the `Scene` method of that name.
"""

from dataclasses import dataclass, field

from benchmarks.client import Json


@dataclass(frozen=True)
class Verb:
    name: str
    route: str
    fields: Json = field(default_factory=dict)
    tool: str = ""
    command: str = ""
    page: str = ""
    # What the page's form sends, where that is not `fields`.
    form: Json | None = None
    # Its work is the size of the store, so it is timed once, over REST alone.
    whole_store: bool = False
    # The token that calls it, where that is not the user's.
    token: str = ""


_TEXT, _FILE = {"note": "{text}"}, {"file": "{file}"}
_TALK = {"context": "{name}", "messages": [{"speaker": "Ana", "role": "user", "text": "{text}"}] * 10}
_NOTE = {"title": "{name}", "body": "{text}"}

VERBS = [
    Verb("whoami", "GET whoami", {}, "whoami", "whoami", "GET account"),
    Verb("remember", "POST remember", _TEXT, "remember", "remember {text}", "POST remember"),
    Verb("remember 20", "POST remember/batch", {"items": "{batch}"}),
    Verb("record a talk", "POST conversations", _TALK, "record_conversation", "conversation {transcript} --no-wait"),
    Verb("observe", "POST observe", _TALK, "observe"),
    Verb("upload", "POST artifacts", _FILE, "", "upload {path} --no-wait", "POST articles/upload"),
    Verb(
        "save an article",
        "POST articles",
        {"title": "{name}", "text": "{text}"},
        "save_article",
        "",
        "POST articles/new",
    ),
    Verb(
        "read an article",
        "GET articles/{article}",
        {},
        "read_article",
        "artifacts download {article} -",
        "GET articles/{article}",
    ),
    Verb("get a source", "GET sources/{source}", page="GET sources/{source}"),
    Verb(
        "recall",
        "POST recall",
        {"query": "{question}"},
        "recall",
        "recall {question}",
        "GET memories",
        {"q": "{question}"},
    ),
    Verb("brief", "POST brief", {"task": "{question}"}, "brief", "brief {question}", "GET brief"),
    Verb(
        "ask",
        "POST ask",
        {"question": "{question}"},
        "ask",
        "ask {question}",
        "POST chat/new",
        {"message": "{question}"},
    ),
    Verb("check", "POST check", {"claim": "{text}"}, "check", "check {text}", "GET brief/check"),
    Verb("list memories", "GET memories", {}, "", "memories list", "GET memories"),
    Verb("get a memory", "GET memories/{memory}", {}, "", "memories show {memory}", "GET memories/{memory}"),
    Verb(
        "change a memory",
        "PATCH memories/{memory}",
        {"commitment": "decided"},
        command="memories expose private {memory}",
        page="POST memories/{memory}/update",
    ),
    Verb("delete", "DELETE memories/{memory}", {}, "", "memories forget {memory}", "POST memories/{memory}/delete"),
    Verb("history", "GET memories/{memory}/history", {}, "history", "history {memory}", "GET memories/{memory}"),
    Verb(
        "correct",
        "POST memories/{memory}/correct",
        _TEXT,
        "correct",
        "correct {memory} {text}",
        "POST memories/{memory}/correct",
    ),
    Verb(
        "feedback",
        "POST memories/{memory}/feedback",
        {"signal": "positive"},
        "feedback",
        "feedback {memory} positive",
        "POST memories/{memory}/feedback",
    ),
    Verb("retire", "POST memories/{memory}/retire", {}, "retire", "retire {memory}", "POST memories/{memory}/retire"),
    Verb(
        "restore",
        "POST memories/{retired_memory}/restore",
        command="retire --undo {retired_memory}",
        page="POST memories/{retired_memory}/restore",
    ),
    Verb("new project", "POST projects", {"name": "{name}"}, "", "project create {name}", "POST projects/new"),
    Verb("new context", "POST contexts", {"name": "{name}"}, "", "context create {name}", "POST projects/contexts/new"),
    Verb(
        "close a context",
        "POST contexts/{context}/close",
        command="context close {context}",
        page="POST projects/contexts/{context}/close",
    ),
    Verb("new agent", "POST agents", {"name": "{name}"}, "", "agent create {name}", "POST agents/new"),
    Verb(
        "new token",
        "POST tokens",
        {"label": "{name}", "abilities": ["recall"]},
        command="tokens create {name}",
        page="POST tokens/new",
    ),
    Verb("delegate a task", "POST tasks", {"name": "{name}"}, "delegate_task", "task create {name}"),
    Verb(
        "return a result",
        "POST tasks/{task}/result",
        {"result": "{text}"},
        command="task result {task} {text}",
        token="{task_token}",
    ),
    Verb("get a task", "GET tasks/{task}", {}, "", "task show {task}", "GET sharing/tasks"),
    Verb("close a task", "POST tasks/{task}/close", {}, "", "task close {task}", "POST sharing/tasks/{task}/close"),
    Verb(
        "grant",
        "POST grants",
        {"to": "{grantee}", "memory": "{memory}"},
        "grant",
        "share {grantee} --memory {memory}",
        "POST share",
        {"to": "{grantee}", "memories": "{memory}"},
    ),
    Verb("list grants", "GET grants", {}, "", "shares", "GET sharing"),
    Verb("revoke", "DELETE grants/{grant}", {}, "revoke", "revoke {grant}", "POST sharing/grants/{grant}/revoke"),
    Verb(
        "hand off",
        "POST handoffs",
        {"to": "{grantee}", "memories": ["{memory}"]},
        "hand_off",
        "handoff {grantee} --memory {memory}",
        "POST share",
        {"to": "{grantee}", "memories": "{memory}", "how": "handoff"},
    ),
    Verb("suggest", "POST suggest", {"items": [_TEXT]}, "suggest", "suggest {text}", "POST inbox/suggest", _TEXT),
    Verb(
        "reflect",
        "POST reflect",
        {"context": "{context}", "recap": ["{text}"]},
        "reflect",
        "reflect {text} --context {context}",
        "POST inbox/reflect",
    ),
    Verb("inbox", "GET inbox", {}, "inbox", "inbox list", "GET inbox"),
    Verb("accept", "POST recaps/{recap}/accept", {}, "accept", "inbox accept {recap}", "POST inbox/{recap}/accept"),
    Verb("reject", "POST recaps/{recap}/reject", {}, "reject", "inbox reject {recap}", "POST inbox/{recap}/reject"),
    Verb(
        "write a note",
        "POST notes",
        {**_NOTE, "scope": "{workspace}"},
        command="notes add {name} {text} --scope {workspace}",
        page="POST notes/new",
        token="{approving_token}",
    ),
    Verb("propose a note", "POST proposals", _NOTE, "propose_note", "notes propose {name} {text}"),
    Verb("import 10 notes", "POST imports", _FILE, "", "import {path} --no-wait", "POST imports/new"),
    Verb("vault: store", "POST vault", _FILE, "", "vault store {path}", "POST vault/new"),
    Verb(
        "vault: retrieve",
        "GET vault/{stored}",
        command="vault retrieve {stored} -",
        page="GET vault/objects/{stored}/download",
    ),
    Verb(
        "export a project of 20",
        "GET export",
        {"project": "{full_project}"},
        command="export - --project {full_project}",
        page="GET export/download",
    ),
    Verb("export everything", "GET export", whole_store=True),
]

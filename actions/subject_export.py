"""All that a subject has kept, for the end user who asks their application for it."""

import base64
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from tempfile import TemporaryFile
from typing import IO, Any

import orjson
from django.conf import settings

from accounts.actor import Ability, Actor
from accounts.models import AuditEvent
from accounts.subjects import require_subject
from actions.base import Download, Page, action
from actions.contexts import list_contexts
from actions.inbox import inbox
from actions.memories import list_memories
from actions.projects import list_projects
from actions.sources import list_sources, read_source
from memories.files import open_file
from memories.models import Memory, StoredFile
from recall.models import Turn

_PAGE = 200


@action(Ability.RECALL, writes=False)
def export_subject(actor: Actor) -> Download:
    """With a service token: everything of the subject that the request names, as one JSON document."""
    require_subject(actor)
    whole = replace(actor, default_project=None, default_context=None)
    document = TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)  # noqa: SIM115 (the response closes it)
    document.write(b'{"subject":' + orjson.dumps(actor.name))
    for name, rows in _parts(whole).items():
        _write_list(document, name, rows)
    document.write(b"}")
    document.seek(0)
    return Download(document, "subject.json", "application/json")


def _parts(actor: Actor) -> dict[str, Iterable[Any]]:
    turns = Turn.objects.filter(owner=actor.user_id).exclude(answer="").order_by("id")
    events = AuditEvent.objects.filter(actor=actor.user_id).order_by("id")
    return {
        "projects": _every(list_projects, actor),
        "contexts": _every(list_contexts, actor),
        "memories": (row for status in Memory.Status.values for row in _every(list_memories, actor, status=status)),
        "sources": (row | _verbatim(actor, row["id"]) for row in _every(list_sources, actor)),
        "files": map(_file, StoredFile.objects.filter(owner=actor.user_id).order_by("id")),
        "inbox": _every(inbox, actor, status="all"),
        "chat_replies": turns.values("id", "context", "source", "answer", "created_at").iterator(),
        "events": events.values("verb", "subject", "token_label", "at").iterator(),
    }


def _every(listing: Callable[..., Page[Any]], actor: Actor, **filters: str) -> Iterator[dict[str, Any]]:
    cursor = None
    while True:
        page = listing(actor, cursor=cursor, limit=_PAGE, **filters)
        yield from (row.model_dump(mode="json", exclude_unset=True) for row in page.results)
        if not (cursor := page.next):
            return


def _verbatim(actor: Actor, source_id: str) -> dict[str, Any]:
    return read_source(actor, id=source_id).model_dump(mode="json")


def _file(stored: StoredFile) -> dict[str, Any]:
    with open_file(stored) as content:
        return {"source": stored.source_id, "cid": stored.cid, "base64": base64.b64encode(content.read()).decode()}


def _write_list(document: IO[bytes], name: str, rows: Iterable[Any]) -> None:
    document.write(f',"{name}":['.encode())
    for number, row in enumerate(rows):
        document.write(b"," * bool(number) + orjson.dumps(row))
    document.write(b"]")

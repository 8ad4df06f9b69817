"""The verbatim sources behind memories. No grant ever reaches one."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.db.models import OuterRef, Q, QuerySet, Subquery, TextField
from django.db.models.functions import Coalesce, Left
from django.utils import timezone

from accounts.actor import Ability, Actor
from accounts.audit import audit
from accounts.errors import Conflict, found
from accounts.ids import require_id
from actions.base import PAGE_SIZE, Page, Reply, action, newest_first
from actions.naming import place_names
from actions.vault_copies import VaultCopy, copies_of
from memories import models
from memories.erasure import consolidated_from, erase_sources
from memories.queue import retry
from porting.undoing import erase_what_it_brought
from sharing.audience import readers_of
from sharing.places import in_binding

_EXCERPT_LENGTH = 120


class Source(Reply):
    id: UUID
    status: models.Source.Status
    error: str | None
    channel: models.Channel
    project: str | None
    context: str | None
    exposure: models.Exposure
    visible_to: list[str]
    token_label: str
    passages: int
    passages_derived: int
    created_at: datetime
    # Only in lists: an artifact's title, or how a note or transcript starts.
    excerpt: str | None = None


class Message(Reply):
    id: str | None
    speaker: str
    text: str
    at: str | None


class Verbatim(Reply):
    id: UUID
    text: str
    intent: str
    messages: list[Message]


class Erased(Reply):
    erased: int
    # Transcripts and longer notes that still hold the erased words. Delete them too if the words must go.
    remaining_sources: list[Source]
    # Only where the vault has copies of what was erased. They stay until they are purged.
    remaining_copies: list[VaultCopy] = []

    def leaving(self, copies: list[VaultCopy]) -> "Erased":
        return self.model_copy(update={"remaining_copies": copies}) if copies else self


@action(writes=False)
def get_source(actor: Actor, *, id: str) -> Source:
    """How far the derivation of a source has come."""
    return describe_sources(actor, [_find(actor, id)])[0]


@action(Ability.RECALL, writes=False)
def read_source(
    actor: Actor, *, id: str, message: str | None = None, offset: int = 0, limit: int | None = None
) -> Verbatim:
    """A source's exact words. Of a transcript you can ask for one message, or for a run of them."""
    source = _find(actor, id)
    wanted = source.messages.filter(ref=message) if message else source.messages.all()
    end = None if limit is None else offset + limit
    rows = wanted.order_by("position").values_list("ref", "speaker", "text", "at")[offset:end]
    messages = [Message(id=ref or None, speaker=speaker, text=text, at=at or None) for ref, speaker, text, at in rows]
    return Verbatim(id=source.id, text=source.text, intent=source.intent, messages=messages)


@action(Ability.RECALL, writes=False)
def list_sources(
    actor: Actor,
    *,
    status: str | None = None,
    channel: str | None = None,
    cursor: str | None = None,
    limit: int = PAGE_SIZE,
) -> Page[Source]:
    """Your sources, newest first."""
    filters = {name: value for name, value in {"status": status, "channel": channel}.items() if value}
    opening = models.Message.objects.filter(source=OuterRef("pk")).order_by("position").values("text")[:1]
    words = Coalesce("artifact__title", Subquery(opening), "text", output_field=TextField())
    matching = own_sources(actor).filter(**filters).annotate(excerpt=Left(words, _EXCERPT_LENGTH))
    sources, next_cursor = newest_first([matching], cursor, limit)
    results = describe_sources(actor, sources)
    for source, result in zip(sources, results, strict=True):
        result.excerpt = vars(source)["excerpt"]
    return Page[Source](results=results, next=next_cursor)


@action(Ability.WRITE)
def retry_source(actor: Actor, *, id: str) -> Source:
    """Queue a failed source for derivation again."""
    source = _find(actor, id)
    if source.status != models.Source.Status.FAILED:
        raise Conflict("Only a failed source can be retried.", code="not_failed")
    retry(source)
    audit(actor, "source.retried", source.id)
    return describe_sources(actor, [source])[0]


@action(Ability.ERASE)
def delete_source(actor: Actor, *, id: str) -> Erased:
    """Erase a source and the memories that were derived from it alone."""
    source = _find(actor, id)
    going = [source.id, *consolidated_from(source).values_list("id", flat=True)]
    sources = models.Source.objects.filter(id__in=going)
    with_imported = sources | models.Source.objects.filter(import_part__run=source.id)
    copies = copies_of(actor, models.Memory.objects.none(), with_imported)
    erased = erase_what_it_brought(actor, source) if source.channel == models.Channel.IMPORT else 0
    erased += erase_sources(actor, sources)
    audit(actor, "source.erased", source.id, memories=erased)
    return Erased(erased=erased, remaining_sources=[]).leaving(copies)


def own_sources(actor: Actor) -> QuerySet[models.Source]:
    within = in_binding(actor) | Q(project=None) if actor.include_home else in_binding(actor)
    oldest = timezone.now() - timedelta(days=settings.ENGRAM_WORKING_MEMORY_DAYS)
    kept = Q(tier=models.Tier.LASTING) | Q(tier=models.Tier.WORKING, created_at__gt=oldest)
    return models.Source.objects.filter(within, kept, owner_id=actor.user_id)


def _find(actor: Actor, source_id: str) -> models.Source:
    return found(own_sources(actor).filter(id=require_id(source_id, "source")).first(), "source")


def describe_sources(actor: Actor, sources: Sequence[models.Source]) -> list[Source]:
    names = place_names(actor, [place for source in sources for place in (source.project_id, source.context_id)])
    return [
        Source(
            id=source.id,
            status=models.Source.Status(source.status),
            error=source.error or None,
            channel=models.Channel(source.channel),
            project=names.get(source.project_id),
            context=names.get(source.context_id),
            exposure=models.Exposure(source.exposure),
            visible_to=sorted(readers),
            token_label=source.token_label,
            passages=source.passages,
            passages_derived=source.passages_derived,
            created_at=source.created_at,
        )
        for source, readers in zip(sources, readers_of(actor, sources), strict=True)
    ]

"""From one row of an archive to this owner's new rows. Each drafter returns those that are still to be saved."""

from collections.abc import Callable
from contextlib import suppress
from itertools import accumulate
from typing import Any

from django.conf import settings
from django.db.models import Model

from accounts.errors import Invalid
from accounts.ids import parse_id
from memories import models
from memories.files import keep_file
from memories.folders import is_path, normal_path, normal_remote
from notes.models import Layer, Note, Origin
from notes.writing import Desk, clean, take_turn
from porting.archive import layout, rows
from porting.archive.columns import plain
from porting.archive.contents import content_of
from porting.archive.gathering import scope_path
from porting.archive.landing import Deleted, Known, Landing, Skip, milliseconds_of
from recall.models import Turn
from sharing.places import is_keyword
from suggestions.models import Item, Progress, Recap
from vault.keeping import store
from vault.models import Holding
from vault.policies import policy_for

# A source that was pending counts as failed until its messages or files are here, so that no worker takes it.
WAITING = "This waits for the rest of its archive."
_TRANSCRIPT, _READY, _FAILED = models.Channel.CONVERSATION, models.Source.Status.READY, models.Source.Status.FAILED


def _project(landing: Landing, row: rows.Project) -> list[Model]:
    if "/" in row.name or is_keyword(row.name) or is_path(row.name) or parse_id(row.name):
        raise Skip("A project cannot have this name.")
    own = models.Project.objects.filter(owner=landing.owner_id)
    if project := own.filter(name__iexact=row.name).first():
        landing.join("projects", row.id, project.id)
    else:
        project = own.create(
            id=landing.new_id("projects", row.id),
            owner_id=landing.owner_id,
            remote=row.remote and normal_remote(row.remote),
            **plain(row, models.Project, "remote"),
        )
        if row.default_exposure == "project":
            models.WideDefault.objects.create(user_id=landing.owner_id, project=project)
    for path in row.folders:
        with suppress(Invalid):
            address = {"user_id": landing.owner_id, "path": normal_path(path)}
            models.Folder.objects.get_or_create(**address, defaults={"project": project})
    return []


def _context(landing: Landing, row: rows.Context) -> list[Model]:
    where = {"owner_id": landing.owner_id, "project_id": landing.place_of(row.project, None).project}
    context = models.Context(id=landing.new_id("contexts", row.id), **where, **plain(row, models.Context))
    context.wrapped_up = bool(row.closed_at)
    # Two conversations in one context would take each other's messages for their neighbours.
    if models.Context.objects.filter(**where, name=row.name).exists():
        context.name = f"{row.name[:180]} ({context.id.hex[-8:]})"
        landing.remark("repaired", "A context was renamed, since you have another of its name.")
    context.save(force_insert=True)
    return []


def _source(landing: Landing, row: rows.Source) -> list[Model]:
    is_artifact, is_ready = row.channel == models.Channel.ARTIFACT, row.status == _READY
    if is_artifact != bool(row.artifact) or (row.channel == models.Channel.IMPORT and not is_ready):
        raise Skip("Its channel does not agree with the rest of it.")
    if not is_ready and row.text in landing.deleted_texts:
        raise Deleted
    fields = plain(row, models.Source) | landing.placing(row) | {"options": row.options.given()}
    source = models.Source(id=landing.new_id("sources", row.id), **fields)
    if not is_ready:
        in_passages = is_artifact or row.channel == _TRANSCRIPT or row.tier == "working"
        source.passages, source.passages_derived = (row.passages_derived,) * 2 if in_passages else (1, 0)
        source.status, source.error = _FAILED, row.error if row.status == _FAILED else WAITING
    if not row.artifact:
        return [source]
    artifact = models.Artifact(source=source, **plain(row.artifact, models.Artifact))
    if not is_ready:
        artifact.next_page, artifact.first_passage = 1, row.passages_derived
    return [source, artifact]


def _message(landing: Landing, row: rows.Message) -> list[Model]:
    source = landing.parent("sources", row.source)
    where = {"source": source, "owner_id": landing.owner_id, "context_id": source.context_id}
    return [models.Message(**where, **plain(row, models.Message))]


def _artifact(landing: Landing, row: rows.Version | rows.Excerpt) -> models.Source:
    source: models.Source = landing.parent("sources", row.artifact)
    if source.channel != models.Channel.ARTIFACT:
        raise Skip("What it belongs to is no artifact.")
    return source


def _version(landing: Landing, row: rows.Version) -> list[Model]:
    source = _artifact(landing, row)
    # Versions only go up, so that one member's bytes are never stored twice.
    if not models.Artifact.objects.filter(source=source, version__lt=row.number).update(version=row.number):
        raise Skip("An artifact's versions are out of order.")
    member = layout.version_member(row.artifact, row.number)
    with content_of(landing.archive, member, row.cid, layout.LARGEST_FILE) as content:
        file = keep_file(landing.owner_id, content, source)
    return [models.ArtifactVersion(artifact_id=source.id, file=file, **plain(row, models.ArtifactVersion))]


def _memory(landing: Landing, row: rows.Memory) -> list[Model]:
    if row.text in landing.deleted_texts:
        raise Deleted
    sources = _new_sources(landing, row)
    fields = plain(row, models.Memory) | landing.placing(row) | {"periods": [list(period) for period in row.periods]}
    memory = models.Memory(id=landing.new_id("memories", row.id), **fields)
    drafts: list[Model] = [memory, *_provenance(memory, row, sources)]
    if row.strength:
        fields = plain(row.strength, models.Strength) | {"traces": sorted(map(list, row.strength.traces))}
        drafts.append(models.Strength(memory=memory, **fields))
    # A memory's history is read in the order of its ids.
    times = accumulate((milliseconds_of(change.at) for change in row.history), max)
    for change, time in zip(row.history, times, strict=True):
        drafts.append(models.Transition(id=landing.id_at(time), memory=memory, **plain(change, models.Transition)))
    if row.considered:
        landing.considered.append(memory)
    return drafts


def _new_sources(landing: Landing, row: rows.Memory) -> dict[Any, models.Source]:
    """A memory comes only with a source. One that was here before has all the memories that it is meant to have."""
    sources: dict[Any, models.Source] = {}
    refusal: Exception = Skip("It has no source.")
    for told in row.provenance:
        try:
            sources[told.source] = landing.parent("sources", told.source)
        except (Known, Deleted):
            refusal = Deleted()
        except Skip as skip:
            refusal = skip
    if not sources:
        raise refusal
    return sources


def told_again(landing: Landing, row: rows.Memory) -> list[Model]:
    """A memory that is here may have been repeated, by a source that is new."""
    with suppress(Skip, Deleted):
        return _provenance(landing.find("memories", row.id), row, _new_sources(landing, row))
    return []


def _provenance(memory: models.Memory, row: rows.Memory, sources: dict[Any, models.Source]) -> list[Model]:
    return [
        models.Provenance(
            memory=memory,
            source=source,
            citation=told.citation and {"artifact": str(source.id), **told.citation.model_dump()},
            **plain(told, models.Provenance, "citation"),
        )
        for told in row.provenance
        if (source := sources.get(told.source))
    ]


def mark_considered(landing: Landing) -> None:
    """Or closing a context would suggest again what its owner has already decided about."""
    marks = {(memory.context_id, memory.tier): memory.serial for memory in landing.considered if memory.context_id}
    for (context, tier), serial in marks.items():
        mark = {"consolidated" if tier == models.Tier.WORKING else "reflected": serial}
        Progress.objects.update_or_create(owner_id=landing.owner_id, context_id=context, defaults=mark)


def _link(landing: Landing, row: rows.Link) -> list[Model]:
    memory = landing.parent("memories", row.memory)
    models.Memory.objects.filter(serial=memory.serial).update(
        superseded_by=landing.serial(row.superseded_by),
        promoted_to=landing.serial(row.promoted_to),
        disputed_by=landing.serials(row.disputed_by),
    )
    # Only working memory is erased with another memory, and only with a lasting one.
    original = landing.find("memories", row.copy_of)
    if original and (memory.tier, original.tier) == (models.Tier.WORKING, models.Tier.LASTING):
        models.Memory.objects.filter(serial=memory.serial).update(copy_of=original)
    return []


def _correction(landing: Landing, row: rows.Correction) -> list[Model]:
    source = landing.parent("sources", row.source)
    source.options["supersedes"] = landing.parent("memories", row.supersedes).serial
    source.save(update_fields=["options"])
    return []


def _excerpt(landing: Landing, row: rows.Excerpt) -> list[Model]:
    source = _artifact(landing, row)
    if row.number >= source.passages_derived:
        raise Skip("An excerpt lies past the end of its artifact.")
    fields = plain(row, models.Excerpt) | {"retired": landing.serials(row.retired)}
    return [models.Excerpt(artifact_id=source.id, **fields)]


def _alias(landing: Landing, row: rows.Alias) -> list[Model]:
    ends = {
        "name_from": landing.need("memories", row.name_from),
        "alias_from": landing.need("memories", row.alias_from),
    }
    try:
        landing.parent("memories", row.name_from)
    except Known:
        landing.parent("memories", row.alias_from)
    return [models.Alias(owner_id=landing.owner_id, **ends, **plain(row, models.Alias))]


def _recap(landing: Landing, row: rows.Recap) -> list[Model]:
    """Its owner stands in for the sender, so accepting it gives nobody a grant."""
    place = landing.place_of(row.project, row.context)
    recap = Recap(
        id=landing.new_id("inbox", row.id),
        recipient_id=landing.owner_id,
        sender_id=landing.owner_id if row.sender else None,
        token_label=row.sender,
        project_id=place.project,
        context_id=place.context,
        **plain(row, Recap),
    )
    return [recap]


def _item(landing: Landing, row: rows.Item) -> list[Model]:
    recap = landing.parent("inbox", row.recap)
    if row.text in landing.deleted_texts:
        raise Deleted
    about = [landing.need("memories", origin).serial for origin in row.about]
    options = row.options.given() if row.action == "keep" else _fix_options(landing, row)
    fields = plain(row, Item) | {"options": options, "about": about, "made": landing.serials(row.made)}
    return [Item(id=landing.new_id("items", row.id), recap=recap, **fields)]


def _fix_options(landing: Landing, row: rows.Item) -> dict[str, Any]:
    shown = row.shown.model_dump(exclude_unset=True, exclude={"article"}) if row.shown else {}
    if article := landing.find("sources", row.shown.article if row.shown else None):
        shown["article"] = str(article.id)
    made = landing.find("sources", row.source)
    options = {
        "shown": shown,
        "retired": landing.serial(row.retired),
        "tagged": {str(landing.serial(each.memory)): each.tags for each in row.tagged},
        "source": made and str(made.id),
    }
    return {name: value for name, value in options.items() if value}


def _turn(landing: Landing, row: rows.Turn) -> list[Model]:
    if not (context := landing.place_of(None, row.context).context):
        raise Skip("Its chat is in a context of someone else's.")
    source = landing.need("sources", row.source) if row.source else None
    fields = plain(row, Turn) | {"cites": landing.serials(row.cites), "built_on": landing.serials(row.built_on)}
    if len(fields["built_on"]) < len(row.built_on):
        fields["answer"] = ""  # It may quote what has been deleted.
    where = {"owner_id": landing.owner_id, "context_id": context, "source": source}
    return [Turn(id=landing.new_id("turns", row.id), **where, **fields)]


def _note(landing: Landing, row: rows.Note) -> list[Model]:
    """Archived and of unknown origin, since a note guides others and only a person may approve that."""
    rights = take_turn(landing.actor)
    scopes = (scope for scope in rights.scopes.values() if (scope.kind, scope_path(scope)) == (row.layer, row.scope))
    scope = next(scopes, None)
    if scope is None or scope.kind == Layer.REPOSITORY or not rights.edits(scope):
        raise Skip("A scoped note needs a scope of the same name here, which you may edit. The archive still has it.")
    desk, wordings = Desk(rights, scope), [clean(each.title, each.body, each.purpose) for each in row.revisions]
    order = Note.objects.filter(scope=scope).count() + 1
    note = Note(id=landing.new_id("notes", row.id), scope=scope, order=order, archived=True)
    for wording in wordings:
        desk.revise(note, wording, Origin.UNKNOWN, [])
    if not row.archived:
        landing.remark("repaired", "A scoped note came in archived. Restore it under Notes to put it in use.")
    return []


def _vault_object(landing: Landing, row: rows.VaultObject) -> list[Model]:
    if landing.actor.service_id:
        raise Skip("A subject has no vault.")
    if Holding.objects.present().filter(owner=landing.owner_id, cid=row.cid).exists():
        raise Known
    copied = (landing.find("memories", origin) or landing.find("sources", origin) for origin in row.origins)
    policy = policy_for(row.priority, row.replication, row.ttl_days, row.encrypt)
    most = settings.ENGRAM_VAULT_MAX_MB * 2**20
    with content_of(landing.archive, layout.vault_member(row.id), row.cid, most) as content:
        holding, _ = store(landing.actor, content, row.name, policy, [each.id for each in copied if each])
    landing.brought("vault", row.id, holding.id)
    return []


DRAFTERS: dict[str, Callable[[Landing, Any], list[Model]]] = {
    "projects": _project,
    "contexts": _context,
    "sources": _source,
    "messages": _message,
    "versions": _version,
    "memories": _memory,
    "links": _link,
    "corrections": _correction,
    "excerpts": _excerpt,
    "aliases": _alias,
    "inbox": _recap,
    "items": _item,
    "turns": _turn,
    "notes": _note,
    "vault": _vault_object,
}

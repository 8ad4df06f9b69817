"""From the database to the archive's rows, a few hundred at a time."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby, islice
from typing import Any, TypeVar
from uuid import UUID

from django.db.models import F, Model, Q, QuerySet

from memories import models
from memories.files import open_file
from notes.models import Layer, Scope
from porting.archive import rows
from porting.archive.columns import shared
from porting.archive.layout import ROWS_PER_MEMBER
from porting.archive.models import Arrival
from porting.archive.reach import Reach
from sharing.places import nameable, workable_projects
from suggestions.models import Progress
from vault import replicas

Fields = dict[str, Any]
Batches = Iterator[list[Fields]]
Thing = TypeVar("Thing")

# The key under which a row carries a function that opens its bytes. It is no field of the archive.
FILE = "open"
_OPTIONS = [field.alias or name for name, field in rows.Options.model_fields.items()]


def rows_of(reach: Reach, part: str) -> Iterator[Fields]:
    """A part's rows, in an order that an import keeps."""
    names = [*rows.PARTS[part].model_fields, FILE]
    for batch in _GATHERERS[part](reach):
        yield from with_first_ids(reach, [{name: row[name] for name in names if name in row} for row in batch])


def with_first_ids(reach: Reach, batch: list[Fields]) -> list[Fields]:
    """What came from an archive goes out under the id that it came with, so any installation knows it again."""
    local: set[UUID] = set()
    _map_ids(batch, local.add)
    arrivals = Arrival.objects.filter(owner=reach.actor.user_id, local__in=local).order_by("-id")
    origins = dict(arrivals.values_list("local", "origin"))
    return _map_ids(batch, lambda id: origins.get(id, id)) if origins else batch


def _map_ids(value: Any, change: Callable[[UUID], object]) -> Any:
    if isinstance(value, dict):
        return {name: _map_ids(inner, change) for name, inner in value.items()}
    if isinstance(value, list):
        return [_map_ids(inner, change) for inner in value]
    return change(value) if isinstance(value, UUID) else value


def in_batches(things: Iterable[Thing], size: int = ROWS_PER_MEMBER) -> Iterator[list[Thing]]:
    things = iter(things)
    while batch := list(islice(things, size)):
        yield batch


def _batches(stored: QuerySet[Any], row: type[rows.Row], *more: str, size: int = ROWS_PER_MEMBER) -> Batches:
    model: type[Model] = stored.model
    return in_batches(stored.values(*shared(row, model), *more).iterator(size), size)


def _children(model: type[Model], row: type[rows.Row], parent: str, among: Q) -> dict[Any, list[Fields]]:
    by_parent = defaultdict(list)
    for child in model._default_manager.filter(among).order_by("pk").values(parent, *shared(row, model)):
        by_parent[child.pop(parent)].append(child)
    return by_parent


def _known(serials: Iterable[int], ids: dict[int | None, UUID]) -> list[UUID]:
    return [ids[serial] for serial in serials if serial in ids]


def _projects(reach: Reach) -> Batches:
    me, workable = reach.actor.user_id, workable_projects(reach.actor)
    for batch in _batches(reach.projects.order_by("id"), rows.Project, "owner", "owner__name"):
        whole = set(workable.filter(id__in=[row["id"] for row in batch]).values_list("id", flat=True))
        folders = defaultdict(list)
        for folder in models.Folder.objects.filter(user=me, project__in=whole).order_by("path"):
            folders[folder.project_id].append(folder.path)
        wide = set(models.WideDefault.objects.filter(user=me, project__in=whole).values_list("project", flat=True))
        for row in _named(reach, batch, "Project", longest=100):
            row["remote"] = row["remote"] if row["id"] in whole else ""
            row["folders"] = folders[row["id"]]
            row["default_exposure"] = "project" if row["id"] in wide else "narrowest"
        yield batch


def _contexts(reach: Reach) -> Batches:
    for batch in _batches(reach.contexts.order_by("id"), rows.Context, "owner", "owner__name"):
        yield _named(reach, batch, "Context", longest=200)


def _named(reach: Reach, places: list[Fields], kind: str, longest: int) -> list[Fields]:
    """Someone else's place becomes the importer's own, under a name that says whose it was, if that may be known."""
    known = nameable(reach.actor, [(row["id"], row["owner"]) for row in places])
    for row in places:
        if row["id"] not in known:
            row |= {"name": f"{kind} {row['id'].hex[-8:]}", "closed_at": None}
        elif row["owner"] != reach.actor.user_id:
            whose = f" ({row['owner__name'][:64]})"
            row["name"] = row["name"][: longest - len(whose)] + whose
    return places


def _sources(reach: Reach) -> Batches:
    for batch in _batches(reach.sources.order_by("id"), rows.Source):
        ids = [row["id"] for row in batch if row["channel"] == models.Channel.ARTIFACT]
        artifacts = _children(models.Artifact, rows.Artifact, "source", Q(source__in=ids))
        for row in batch:
            row |= {"options": _options(row["options"]), "artifact": next(iter(artifacts[row["id"]]), None)}
        yield batch


def _options(stored: Fields) -> Fields:
    return {name: stored[name] for name in _OPTIONS if name in stored}


def _messages(reach: Reach) -> Batches:
    messages = models.Message.objects.filter(source__in=reach.sources)
    return _batches(messages.order_by("source", "position"), rows.Message)


def _versions(reach: Reach) -> Batches:
    versions = models.ArtifactVersion.objects.filter(artifact__source__in=reach.sources).order_by("artifact", "number")
    for batch in _batches(versions, rows.Version, "file", size=4):  # Each may hold the text of a whole book.
        files = models.StoredFile.objects.in_bulk([row["file"] for row in batch])
        for row in batch:
            file = files[row["file"]]
            row |= {FILE: partial(open_file, file), "cid": file.cid, "size": file.size}
        yield batch


def _memories(reach: Reach) -> Batches:
    for memories in reach.memories():
        for batch in _batches(memories, rows.Memory, "serial"):
            yield _with_details(reach, batch)


def _with_details(reach: Reach, batch: list[Fields]) -> list[Fields]:
    these = Q(memory__in=[row["serial"] for row in batch])
    provenance = _children(models.Provenance, rows.Provenance, "memory", these)
    told_in = {told["source"] for each in provenance.values() for told in each}
    sources = set(reach.sources.filter(id__in=told_in).values_list("id", flat=True))
    strength = _children(models.Strength, rows.Strength, "memory", these)
    history = _children(models.Transition, rows.Transition, "memory", these)
    progress = Progress.objects.filter(owner=reach.actor.user_id, context__in={row["context"] for row in batch})
    marks = {(p.context_id, "working"): p.consolidated for p in progress}
    marks |= {(p.context_id, "lasting"): p.reflected for p in progress}
    for row in batch:
        serial = row["serial"]
        row["considered"] = serial <= marks.get((row["context"], row["tier"]), 0)
        row["provenance"] = [_told(told) for told in provenance[serial] if told["source"] in sources]
        row["strength"], row["history"] = next(iter(strength[serial]), None), history[serial]
    return batch


def _told(told: Fields) -> Fields:
    cited = told["citation"]
    return told | {"citation": cited and {name: cited.get(name) for name in rows.Citation.model_fields}}


def _links(reach: Reach) -> Batches:
    single = ("superseded_by", "promoted_to", "copy_of")
    for memories in reach.memories():
        linked = memories.exclude(disputed_by=[], **dict.fromkeys(single))
        for batch in _batches(linked, rows.Link, "id"):
            ids = reach.ids_of(serial for row in batch for serial in [*map(row.get, single), *row["disputed_by"]])
            links = [
                {name: ids.get(row[name]) for name in single} | {"disputed_by": _known(row["disputed_by"], ids)}
                for row in batch
            ]
            yield [link | {"memory": row["id"]} for row, link in zip(batch, links, strict=True) if any(link.values())]


def _corrections(reach: Reach) -> Batches:
    correcting = reach.sources.filter(options__has_key="supersedes").order_by("id")
    for batch in in_batches(correcting.values_list("id", "options__supersedes").iterator()):
        ids = reach.ids_of(old for _, old in batch)
        yield [{"source": source, "supersedes": ids[old]} for source, old in batch if old in ids]


def _excerpts(reach: Reach) -> Batches:
    """Only those that were mined. The rest is read again from the version's bytes."""
    mined = models.Excerpt.objects.filter(
        artifact__source__in=reach.sources, number__lt=F("artifact__source__passages_derived")
    )
    for batch in _batches(mined.order_by("artifact", "number"), rows.Excerpt):
        ids = reach.ids_of(serial for row in batch for serial in row["retired"])
        yield [row | {"retired": _known(row["retired"], ids)} for row in batch]


def _aliases(reach: Reach) -> Batches:
    ends = ("name_from", "alias_from")
    for batch in _batches(models.Alias.objects.filter(owner=reach.actor.user_id).order_by("id"), rows.Alias):
        ids = reach.ids_of(row[end] for row in batch for end in ends)
        yield [row | {end: ids[row[end]] for end in ends} for row in batch if all(row[end] in ids for end in ends)]


def _inbox(reach: Reach) -> Batches:
    places = {"project": reach.projects, "context": reach.contexts}
    exported = {kind: set(stored.values_list("id", flat=True)) for kind, stored in places.items()}
    recaps = reach.recaps.filter(id__in=reach.items.values("recap")).order_by("id")
    for batch in _batches(recaps, rows.Recap, "sender__name", "token_label"):
        for row in batch:
            name, label = row["sender__name"], row["token_label"]
            row["sender"] = ", ".join(
                filter(None, [name, label] if row["sender"] != reach.actor.user_id else [label or name])
            )[:100]
            row |= {kind: None for kind, ids in exported.items() if row[kind] not in ids}
        yield batch


def _items(reach: Reach) -> Batches:
    for batch in _batches(reach.items.order_by("id"), rows.Item):
        ids = reach.ids_of(serial for row in batch for serial in (*row["about"], *row["made"]))
        named = [(row["options"].get("source"), row["options"].get("shown", {}).get("article")) for row in batch]
        sources = reach.sources.filter(id__in={id for pair in named for id in pair if id}).values_list("id", flat=True)
        whole = [row for row in batch if row["action"] == "keep" or all(serial in ids for serial in row["about"])]
        yield [_item(row, ids, {str(id): id for id in sources}) for row in whole]


def _item(row: Fields, ids: dict[int | None, UUID], sources: dict[str, UUID]) -> Fields:
    options, shown = row["options"], dict(row["options"].get("shown", {}))
    if article := sources.get(shown.pop("article", "")):
        shown["article"] = article
    tagged = options.get("tagged", {})
    return row | {
        "options": _options(options),
        "shown": shown or None,
        "about": _known(row["about"], ids),
        "made": _known(row["made"], ids),
        "retired": ids.get(options.get("retired")),
        "tagged": [
            {"memory": ids[serial], "tags": tagged[str(serial)]} for serial in row["about"] if str(serial) in tagged
        ],
        "source": sources.get(options.get("source", "")),
    }


def _turns(reach: Reach) -> Batches:
    for batch in _batches(reach.turns.order_by("id"), rows.Turn):
        ids = reach.ids_of(serial for row in batch for serial in (*row["cites"], *row["built_on"]))
        for row in batch:
            if not all(serial in ids for serial in row["built_on"]):
                row["answer"] = ""
            row |= {name: _known(row[name], ids) for name in ("cites", "built_on")}
        yield batch


def _notes(reach: Reach) -> Batches:
    for note, readings in groupby(reach.notes, key=lambda reading: reading.note):
        current, *earlier = readings
        if current.is_portable:
            wordings = [vars(each.wording) for each in [*earlier[::-1], current] if each.is_portable]
            place = {"layer": note.scope.kind, "scope": scope_path(note.scope)}
            yield [{"id": note.id, "archived": note.archived, "revisions": wordings} | place]


def _vault(reach: Reach) -> Batches:
    for holding in reach.holdings.order_by("cid").iterator():
        present = {*reach.lasting.filter(id__in=holding.origins).values_list("id", flat=True)}
        present |= {*reach.sources.filter(id__in=holding.origins).values_list("id", flat=True)}
        own = {"encrypt": holding.encrypted, "origins": [id for id in holding.origins if id in present]}
        yield [vars(holding) | own | {FILE: partial(replicas.read, holding)}]


def scope_path(scope: Scope | None) -> list[str]:
    return [] if scope is None or scope.kind == Layer.ORGANIZATION else [*scope_path(scope.parent), scope.name]


_GATHERERS: dict[str, Callable[[Reach], Batches]] = {
    "projects": _projects,
    "contexts": _contexts,
    "sources": _sources,
    "messages": _messages,
    "versions": _versions,
    "memories": _memories,
    "links": _links,
    "corrections": _corrections,
    "excerpts": _excerpts,
    "aliases": _aliases,
    "inbox": _inbox,
    "items": _items,
    "turns": _turns,
    "notes": _notes,
    "vault": _vault,
}

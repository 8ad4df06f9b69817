"""Articles and documents. Grants reach the memories mined from them, and never their bytes."""

from collections.abc import Sequence
from datetime import datetime
from typing import NotRequired, TypedDict, Unpack
from uuid import UUID

from django.core.files import File
from django.core.files.base import ContentFile
from django.db.models import Count, F, Q, QuerySet
from django.db.models.functions import Length, Substr

from accounts.actor import Ability, Actor, Breadth
from accounts.audit import audit
from accounts.errors import Conflict, Invalid, TooLarge, found
from accounts.ids import parse_id, require_id
from accounts.sql import insert, take_turns
from actions.base import PAGE_SIZE, Download, Page, Reply, action, newest_first
from actions.sources import Erased, Source, delete_source, describe_sources, own_sources
from memories import models
from memories.artifacts import versions
from memories.artifacts.readers.document import MAX_CHARACTERS, Unreadable
from memories.artifacts.readers.formats import TEXT_FORMATS, Format, as_text
from memories.files import open_file
from memories.intake import default_exposure, new_source
from sharing.places import hold_open, working, writing_place

MAX_FILE = 100 * 2**20
CHARACTERS_PER_READ = 20_000


class Saved(Source):
    artifact: UUID
    cid: str
    version: int


class Artifact(Saved):
    title: str
    path: str | None
    format: Format
    size: int
    instructs: bool
    # How much of the newest version's changes can be recalled, from 0 to 1.
    progress: float
    pages: int
    pages_without_text: int
    updated_at: datetime


class Version(Reply):
    version: int
    cid: str
    filename: str
    size: int
    created_at: datetime


class ArtifactInFull(Artifact):
    versions: list[Version]
    memories: int


class Article(Reply):
    id: UUID
    title: str
    version: int
    format: Format
    text: str
    next_offset: int | None


class Saving(TypedDict):
    id: NotRequired[str]
    title: NotRequired[str]
    path: NotRequired[str]
    project: NotRequired[str]
    context: NotRequired[str]
    exposure: NotRequired[str]
    instructs: NotRequired[bool]
    if_version: NotRequired[int]


@action(Ability.WRITE)
def save_artifact(
    actor: Actor, /, file: File[bytes] | None = None, text: str | None = None, **saving: Unpack[Saving]
) -> Saved:
    """Keep a file, or JSON with `title` and `text`, for a worker to mine.

    With `id`, or a `path` that was uploaded to this place before, it is a new version.
    """
    if file is not None and text is None:
        if file.size > MAX_FILE:
            raise TooLarge(f"A file may have {MAX_FILE // 2**20} MB at most.", field="file")
        return _save(actor, file, None, saving)
    if file is not None or text is None:
        raise Invalid("Send either a multipart `file`, or `title` and `text`.", field="file")
    if "title" not in saving and "id" not in saving:
        raise Invalid("A new article needs a title.", field="title")
    return _save(actor, ContentFile(text.encode(), "article.md"), Format.MARKDOWN, saving)


@action(Ability.WRITE)
def save_article(actor: Actor, /, text: str, **saving: Unpack[Saving]) -> Saved:
    """Keep an article in Markdown. With `id` it is a new version of that one."""
    return save_artifact(actor, text=text, **saving)


@action(Ability.WRITE)
def add_artifact_version(
    actor: Actor, /, file: File[bytes] | None = None, text: str | None = None, **saving: Unpack[Saving]
) -> Saved:
    """Keep a new version. Unchanged memories stay as they are, and those that it leaves out are retired."""
    return save_artifact(actor, file, text, **saving)


@action(Ability.RECALL, writes=False)
def list_artifacts(
    actor: Actor,
    *,
    project: str | None = None,
    context: str | None = None,
    only_here: bool = False,
    title: str = "",
    cursor: str | None = None,
    limit: int = PAGE_SIZE,
) -> Page[Artifact]:
    """Your articles and documents, newest first."""
    there = working(actor, project, context)
    place = there.place
    here = Q(context=place.context) if place.context else Q(project=place.project) if place.project else Q()
    if only_here:
        here = Q(project=place.project, context=place.context)
    elif there.breadth == Breadth.HOME:
        here &= Q(project=None)
    matching = own_sources(actor).filter(here, artifact__title__icontains=title)
    sources, next_cursor = newest_first([matching], cursor, limit)
    return Page[Artifact](results=_describe(actor, sources), next=next_cursor)


@action(Ability.RECALL, writes=False)
def get_artifact(actor: Actor, *, id: str) -> ArtifactInFull:
    """An artifact with its versions, newest first."""
    artifact = _find(actor, id)
    rows = artifact.versions.order_by("-number").values(
        "filename", "created_at", version=F("number"), cid=F("file__cid"), size=F("file__size")
    )
    held = Count("memory", distinct=True, filter=~Q(memory__status=models.Memory.Status.RETIRED))
    return ArtifactInFull(
        **_describe(actor, [artifact.source])[0].model_dump(exclude_unset=True),
        versions=[Version(**row) for row in rows],
        memories=artifact.source.provenance.aggregate(held=held)["held"],
    )


@action(Ability.RECALL, writes=False)
def download_artifact(actor: Actor, *, id: str, version: int | None = None) -> Download:
    """The exact bytes of a version: by default, the newest."""
    chosen = _version(_find(actor, id), version)
    return Download(open_file(chosen.file), chosen.filename)


@action(Ability.RECALL, writes=False)
def read_artifact(
    actor: Actor, *, id: str, version: int | None = None, offset: int = 0, characters: int = CHARACTERS_PER_READ
) -> Article:
    """An artifact's text, in parts. Name it by its id, its title, or the id of a memory that was mined from it."""
    if not 0 <= offset <= MAX_CHARACTERS:
        raise Invalid("Pass the offset as the previous part gave it.", field="offset")
    artifact = _look_up(actor, id)
    chosen = _version(artifact, version)
    text, length = _text(chosen, offset, characters)
    return Article(
        id=artifact.pk,
        title=artifact.title,
        version=chosen.number,
        format=Format(chosen.format),
        text=text,
        next_offset=offset + characters if offset + characters < length else None,
    )


@action(Ability.RECALL, writes=False)
def read_article(actor: Actor, *, id: str, offset: int = 0) -> Article:
    """The newest version's text, in parts."""
    return read_artifact(actor, id=id, offset=offset)


@action(Ability.ERASE)
def delete_artifact(actor: Actor, *, id: str) -> Erased:
    """Erase every version and every memory that was mined from them."""
    return delete_source(actor, id=str(_find(actor, id).pk))


def _save(actor: Actor, file: File[bytes], format: Format | None, saving: Saving) -> Saved:
    artifact = _continued(actor, saving["id"], saving) if "id" in saving else _at_path_or_new(actor, saving)
    if saving.get("if_version", artifact.version) != artifact.version:
        raise Conflict(f"Version {artifact.version} was saved meanwhile. Merge your changes with it.", code="stale")
    source, exposure = artifact.source, saving.get("exposure", artifact.source.exposure)
    if models.Exposure.values.index(exposure) > models.Exposure.values.index(source.exposure):
        raise Invalid("A new version cannot widen the exposure. Change it on the memories.", field="exposure")
    if exposure != source.exposure:
        versions.narrow(artifact, exposure)
    if "instructs" in saving:
        versions.set_instructs(artifact, saving["instructs"])
    version = versions.add_version(artifact, file, saving.get("title"), format)
    audit(actor, "source.kept", source.id, version=version.number, exposure=source.exposure)
    described = describe_sources(actor, [source])[0].model_dump(exclude_unset=True)
    return Saved(**described, artifact=source.id, cid=version.file.cid, version=version.number)


def _at_path_or_new(actor: Actor, saving: Saving) -> models.Artifact:
    place = writing_place(actor, saving.get("project"), saving.get("context"))
    if path := saving.get("path", ""):
        take_turns("artifact", f"{actor.user_id}:{path}")
        here = own_sources(actor).filter(project=place.project, context=place.context, artifact__path=path)
        if artifact := _locked(here):
            return artifact
    exposure = saving.get("exposure") or default_exposure(actor, place)
    source = new_source(actor, models.Channel.ARTIFACT, place, exposure)
    insert([source])
    return models.Artifact(source=source, path=path)


def _continued(actor: Actor, artifact_id: str, saving: Saving) -> models.Artifact:
    place = _find(actor, artifact_id).source.place
    hold_open(place)
    is_placed = "project" in saving or "context" in saving
    if is_placed and not writing_place(actor, saving.get("project"), saving.get("context")).holds(place):
        raise Invalid("A new version stays where its artifact is. Leave out project and context.", field="project")
    return found(_locked(own_sources(actor).filter(id=artifact_id)), "artifact")


def _locked(sources: QuerySet[models.Source]) -> models.Artifact | None:
    """Waits for a worker's step, or another version, and gives the artifact as that left it."""
    source = sources.select_for_update(no_key=True, of=["self"]).order_by("id").first()
    return source.artifact if source else None


def _own(actor: Actor) -> QuerySet[models.Artifact]:
    return models.Artifact.objects.filter(source__in=own_sources(actor)).select_related("source")


def _find(actor: Actor, artifact_id: str) -> models.Artifact:
    return found(_own(actor).filter(pk=require_id(artifact_id, "artifact")).first(), "artifact")


def _look_up(actor: Actor, reference: str) -> models.Artifact:
    if known := parse_id(reference):
        mined_from = models.Provenance.objects.filter(memory__id=known).values("source")
        return found(_own(actor).filter(Q(pk=known) | Q(pk__in=mined_from)).first(), "artifact")
    titled = list(_own(actor).filter(title__iexact=reference).order_by("-pk")[:10])
    if len(titled) > 1:
        ids = ", ".join(str(artifact.pk) for artifact in titled)
        raise Conflict(f"Several articles have this title. Name one by its id, newest first: {ids}", code="ambiguous")
    return found(titled[0] if titled else None, "artifact")


def _version(artifact: models.Artifact, number: int | None) -> models.ArtifactVersion:
    chosen = artifact.versions.select_related("file").defer("text").filter(number=number or artifact.version)
    return found(chosen.first(), "version")


def _text(version: models.ArtifactVersion, offset: int, characters: int) -> tuple[str, int]:
    """The part asked for, and the length of the whole."""
    if version.format not in TEXT_FORMATS:
        row = models.ArtifactVersion.objects.filter(id=version.id)
        part, length = row.values_list(Substr("text", offset + 1, characters), Length("text")).get()
        if not length:
            raise Conflict("This version has not been read, so it has no text to show.", code="unread")
        return part, length
    if version.file.size > MAX_CHARACTERS:
        raise Conflict("This version is too large to show as text. Download it.", code="unread")
    with open_file(version.file) as file:
        try:
            text = as_text(file.read(), is_html=version.format == Format.HTML)
        except Unreadable as error:
            raise Conflict(str(error), code="unread") from None
    return text[offset : offset + characters], len(text)


def _describe(actor: Actor, sources: Sequence[models.Source]) -> list[Artifact]:
    rows = models.ArtifactVersion.objects.filter(artifact__in=[s.id for s in sources], number=F("artifact__version"))
    newest = {version.artifact_id: version for version in rows.select_related("artifact", "file").defer("text")}
    return [
        Artifact(
            **described.model_dump(exclude_unset=True),
            artifact=source.id,
            cid=version.file.cid,
            version=version.number,
            title=version.artifact.title,
            path=version.artifact.path or None,
            format=Format(version.format),
            size=version.file.size,
            instructs=source.options.get("instructs", False),
            progress=_progress(source, version.artifact),
            pages=version.pages,
            pages_without_text=version.pages_without_text,
            updated_at=version.created_at,
        )
        for source, described in zip(sources, describe_sources(actor, sources), strict=True)
        if (version := newest.get(source.id))
    ]


def _progress(source: models.Source, artifact: models.Artifact) -> float:
    if source.status == models.Source.Status.READY:
        return 1
    return max(0, source.passages_derived - artifact.first_passage) / max(1, source.passages - artifact.first_passage)

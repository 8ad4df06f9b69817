"""A worker's step with an artifact: read some of its newest version, or derive some of what that adds."""

from collections import defaultdict
from uuid import UUID

from django.db.models import F, TextField, Value
from django.db.models.functions import Concat, Length

from accounts.sql import fetch, insert
from memories.artifacts.changes import apply_version
from memories.artifacts.excerpts import excerpt_of, newest_version
from memories.artifacts.models import MAX_TITLE
from memories.artifacts.readers.document import Unreadable, refuse_longer
from memories.artifacts.readers.formats import Format
from memories.artifacts.reading import Reading, read_step
from memories.derivation import derive
from memories.files import open_file
from memories.models import Artifact, ArtifactVersion, Memory, Provenance, Source

MAX_PIECES = 200_000


def mine(source: Source) -> dict[UUID, list[Memory]]:
    artifact = Artifact.objects.get(source=source)
    source.artifact, artifact.source = artifact, source
    if artifact.next_page:
        _read_on(artifact, artifact.next_page)
    if artifact.next_page:
        return {source.id: []}
    first = source.passages_derived
    found = derive([source])
    _settle(artifact, first, source.passages_derived)
    return found


def _read_on(artifact: Artifact, page: int) -> None:
    version = newest_version(artifact)
    with open_file(version.file) as file:
        reading = read_step(file, version.file.size, Format(version.format), page)
    _note(artifact, version, reading)
    pieces = artifact.excerpts.filter(number=None).count() + len(reading.pieces)
    if pieces > MAX_PIECES:
        raise Unreadable(f"This holds more than {MAX_PIECES:,} paragraphs or rows. Split it into several files.")
    insert([excerpt_of(artifact, piece) for piece in reading.pieces])
    if reading.next_page is None and not pieces:
        scan = " It may be a scan: run text recognition (OCR) on it first." if reading.pages else ""
        raise Unreadable(f"This file has no text.{scan}")
    if reading.next_page is None:
        apply_version(artifact)


def _note(artifact: Artifact, version: ArtifactVersion, reading: Reading) -> None:
    if reading.title and not artifact.has_given_title:
        artifact.title = reading.title[:MAX_TITLE]
    artifact.next_page = reading.next_page
    artifact.save(update_fields=["title", "next_page"])
    row = ArtifactVersion.objects.filter(id=version.id)
    row.update(
        text=Concat("text", Value(reading.text), output_field=TextField()),
        pages=reading.pages,
        pages_without_text=F("pages_without_text") + reading.pages_without_text,
    )
    refuse_longer(row.values_list(Length("text"), flat=True).get())


def _settle(artifact: Artifact, first: int, end: int) -> None:
    """From here on the words are in the memories alone, so erasing one leaves no copy."""
    step = artifact.excerpts.filter(number__gte=first, number__lt=end)
    serials: dict[int, list[int]] = defaultdict(list)
    told = Provenance.objects.filter(source=artifact.pk, passage__gte=first, passage__lt=end)
    for passage, serial in told.values_list("passage", "memory_id"):
        serials[passage].append(serial)
    for number, exposure in step.exclude(exposure="").values_list("number", "exposure"):
        Memory.objects.filter(serial__in=serials[number or 0]).update(exposure=exposure)
    fetch(
        """UPDATE memories_excerpt SET piece = NULL, mined = (%s::int[])[number - %s + 1]
           WHERE artifact_id = %s AND number >= %s AND number < %s""",
        [[len(serials[number]) for number in range(first, end)], first, artifact.pk, first, end],
    )

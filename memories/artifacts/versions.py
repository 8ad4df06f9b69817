"""Taking in a version. Its bytes are kept at once, and a worker reads them."""

from pathlib import PurePath

from django.core.files import File
from django.db.models import Q

from memories.artifacts.excerpts import newest_version
from memories.artifacts.models import MAX_TITLE
from memories.artifacts.readers.formats import HEAD_BYTES, Format, format_of
from memories.cids import cid_of
from memories.files import keep_file
from memories.models import Artifact, ArtifactVersion, Exposure, Memory
from memories.queue import retry


def add_version(artifact: Artifact, file: File[bytes], title: str | None, format: Format | None) -> ArtifactVersion:
    """The caller holds the source's lock. The same bytes under the same title are no new version."""
    if artifact.version and title in (None, artifact.title):
        newest = newest_version(artifact)
        if newest.file.size == file.size and newest.file.cid == cid_of(file):
            return newest
    source, filename = artifact.source, file.name or "untitled"
    file.seek(0)
    format = format or format_of(file.read(HEAD_BYTES))
    artifact.title = title or artifact.title or PurePath(filename).stem[:MAX_TITLE] or "Untitled"
    artifact.has_given_title |= bool(title)
    artifact.version, artifact.next_page, artifact.first_passage = artifact.version + 1, 1, source.passages_derived
    artifact.save()
    # An earlier version may still be under way. What it has not given yet is this one's to give.
    artifact.excerpts.filter(Q(number=None) | Q(number__gte=source.passages_derived)).delete()
    source.passages = source.passages_derived
    source.save(update_fields=["passages"])
    retry(source)
    stored = keep_file(source.owner_id, file, source)
    return artifact.versions.create(number=artifact.version, file=stored, filename=filename, format=format)


def set_instructs(artifact: Artifact, instructs: bool) -> None:
    source = artifact.source
    if source.options.get("instructs", False) != instructs:
        source.options["instructs"] = instructs
        source.save(update_fields=["options"])
        Memory.objects.filter(provenance__source=source).update(instructs=instructs)


def narrow(artifact: Artifact, exposure: str) -> None:
    """Make this the exposure of the memories to come, and the widest of those that it has given."""
    wider = Exposure.values[Exposure.values.index(exposure) + 1 :]
    artifact.source.exposure = exposure
    artifact.source.save(update_fields=["exposure"])
    artifact.excerpts.filter(exposure__in=wider).update(exposure="")
    Memory.objects.filter(provenance__source=artifact.source, exposure__in=wider).update(exposure=exposure)

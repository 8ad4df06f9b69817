"""Setting a version that has been read against what earlier ones gave, so that only its changes are derived."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import orjson

from accounts.sql import fetch, insert
from memories import revision
from memories.artifacts.cutting import sentences_of
from memories.artifacts.excerpts import citation_of, excerpt_of, piece_of
from memories.models import Artifact, Excerpt, Exposure, Memory, Provenance

_BREADTH = Exposure.values.index


class _Mined(NamedTuple):
    provenance: int
    serial: int
    exposure: str


def apply_version(artifact: Artifact) -> None:
    offered: dict[int, Excerpt] = {}
    for excerpt in artifact.excerpts.filter(number=None).order_by("id"):
        offered.setdefault(excerpt.fingerprint, excerpt)
    known = list(artifact.excerpts.exclude(number=None))
    mined = _mined_by_passage(artifact)
    added = _additions(artifact, list(offered.values()), known, mined)
    staying = {excerpt.fingerprint for excerpt in added} | offered.keys()
    kept = [excerpt for excerpt in known if excerpt.fingerprint in staying]

    _retire([excerpt for excerpt in known if excerpt.fingerprint not in staying], mined)
    _restore([excerpt for excerpt in kept if excerpt.retired])
    _cite_again(artifact, kept, {excerpt.fingerprint: excerpt for excerpt in added} | offered, mined)
    seen = {excerpt.fingerprint for excerpt in known}
    _queue(artifact, [excerpt for excerpt in added if excerpt.fingerprint not in seen])


def _mined_by_passage(artifact: Artifact) -> dict[int | None, list[_Mined]]:
    mined: dict[int | None, list[_Mined]] = defaultdict(list)
    told = Provenance.objects.filter(source=artifact.pk)
    for passage, *row in told.values_list("passage", "id", "memory_id", "memory__exposure"):
        mined[passage].append(_Mined(*row))  # type: ignore[arg-type]
    return mined


def _additions(
    artifact: Artifact, offered: Sequence[Excerpt], known: Sequence[Excerpt], mined: dict[int | None, list[_Mined]]
) -> list[Excerpt]:
    """The new pieces. A sentence that the owner erased or held back stays so, whatever now stands around it."""
    seen = {excerpt.fingerprint for excerpt in known}
    erased = {sentence for old in known if len(mined[old.number]) < old.mined for sentence in old.sentences}
    narrowest: dict[int, str] = defaultdict(lambda: artifact.source.exposure)
    for old in known:
        for sentence in old.sentences:
            narrowest[sentence] = min([narrowest[sentence], *(m.exposure for m in mined[old.number])], key=_BREADTH)
    added: dict[int, Excerpt] = {}
    for excerpt in offered:
        if excerpt.fingerprint not in seen and (rest := _without(erased, artifact, excerpt)):
            exposure = min((narrowest[sentence] for sentence in rest.sentences), key=_BREADTH)
            rest.exposure = "" if exposure == artifact.source.exposure else exposure
            added.setdefault(rest.fingerprint, rest)
    return list(added.values())


def _without(erased: set[int], artifact: Artifact, excerpt: Excerpt) -> Excerpt | None:
    if erased.isdisjoint(excerpt.sentences):
        return excerpt
    piece = piece_of(excerpt)
    pairs = zip(sentences_of(piece.quote), excerpt.sentences, strict=True)
    quote = " ".join(sentence for sentence, fingerprint in pairs if fingerprint not in erased)
    return excerpt_of(artifact, replace(piece, quote=quote)) if quote else None


def _retire(removed: Sequence[Excerpt], mined: dict[int | None, list[_Mined]]) -> None:
    excerpts = {
        memory.serial: excerpt for excerpt in removed if not excerpt.retired for memory in mined[excerpt.number]
    }
    for memory in _locked(list(excerpts)):
        if memory.status != Memory.Status.RETIRED:
            revision.retire(memory)
            excerpts[memory.serial].retired.append(memory.serial)
            excerpts[memory.serial].save(update_fields=["retired"])


def _restore(returned: Sequence[Excerpt]) -> None:
    """Only what a version retired comes back. What the owner retired or corrected does not."""
    for memory in _locked([serial for excerpt in returned for serial in excerpt.retired]):
        if not memory.superseded_by:
            revision.restore(memory)
    Excerpt.objects.filter(id__in=[excerpt.id for excerpt in returned]).update(retired=[])


def _locked(serials: Sequence[int]) -> list[Memory]:
    return list(Memory.objects.select_for_update(no_key=True).filter(serial__in=serials).order_by("serial"))


def _cite_again(
    artifact: Artifact, kept: Sequence[Excerpt], now: dict[int, Excerpt], mined: dict[int | None, list[_Mined]]
) -> None:
    """The same words may have moved to another page or heading."""
    citations: list[dict[str, Any]] = [
        {"id": memory.provenance, "citation": citation_of(artifact, piece_of(now[excerpt.fingerprint]))}
        for excerpt in kept
        for memory in mined[excerpt.number]
    ]
    fetch(
        """UPDATE memories_provenance p SET citation = new.citation
           FROM json_to_recordset(%s::json) new(id bigint, citation jsonb) WHERE p.id = new.id""",
        [orjson.dumps(citations).decode()],
    )


def _queue(artifact: Artifact, added: Sequence[Excerpt]) -> None:
    source = artifact.source
    artifact.excerpts.filter(number=None).delete()
    for number, excerpt in enumerate(added, start=source.passages):
        excerpt.number = number
    insert(added)
    source.passages += len(added)
    source.save(update_fields=["passages"])

"""The one pipeline from sources to memories."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from accounts.sql import fetch, insert
from memories.index.writing import add_to_index
from memories.language.classification import classify
from memories.language.dates import event_time, find_periods
from memories.language.entities import find_entities
from memories.language.statements import Statement, fingerprint, split_statements
from memories.models import Memory, Provenance, Source
from memories.passages import Passage, next_passages
from memories.repeats import merge_repeats
from memories.revision import link_successor, retire_superseded
from memories.signals import derived
from memories.strength import born_importance

DERIVER = "local-1"
# A long source is derived in steps of this many passages, so that it shows progress and resumes after a crash.
PASSAGES_PER_STEP = 128


@dataclass(frozen=True)
class _Finding:
    passage: Passage
    statement: Statement


def derive(sources: Sequence[Source]) -> dict[UUID, list[Memory]]:
    """Take one step with each of these sources of one owner, and return the memories found in each."""
    passages = [passage for source in sources for passage in next_passages(source, PASSAGES_PER_STEP)]
    findings = [_Finding(passage, statement) for passage in passages for statement in split_statements(passage.text)]
    replaced = retire_superseded(sources)
    memories = merge_repeats([(_draft(finding), finding.passage.source) for finding in findings])
    fresh = list({memory.id: memory for memory in memories if memory.serial is None}.values())
    insert(fresh)
    insert([_provenance(finding, memory) for finding, memory in zip(findings, memories, strict=True)])
    add_to_index(fresh)
    _record_progress(sources, passages)

    by_source: dict[UUID, dict[int, Memory]] = defaultdict(dict)
    for finding, memory in zip(findings, memories, strict=True):
        by_source[finding.passage.source.id][memory.serial] = memory
    found = {source.id: list(by_source[source.id].values()) for source in sources}
    for source_id, old in replaced.items():
        link_successor(old, found[source_id][0])
    if fresh:
        derived.send(Memory, memories=fresh, source=sources[0])
    return found


def _draft(finding: _Finding) -> Memory:
    passage, source, text = finding.passage, finding.passage.source, finding.statement.text
    options = source.options
    inferred = classify(text)
    periods = find_periods(text, passage.at)
    return Memory(
        owner_id=source.owner_id,
        project_id=source.project_id,
        context_id=source.context_id,
        exposure=source.exposure,
        tier=source.tier,
        channel=source.channel,
        text=text,
        instructs=source.is_note or options.get("instructs", False),
        by_assistant=passage.by_assistant,
        fingerprint=fingerprint(text) if source.is_note else None,
        speaker=passage.speaker,
        position=passage.position,
        stated_at=passage.at,
        occurred_at=event_time(text, passage.at) if periods and "occurred_at" not in options else passage.at,
        periods=[[period.start, period.end] for period in periods],
        entities=find_entities(text),
        type=options.get("type", inferred.type),
        polarity=options.get("polarity", inferred.polarity),
        commitment=options.get("commitment", Memory.Commitment.LEANING),
        importance=born_importance(source.channel),
        tags=options.get("tags", []),
        metadata=options.get("metadata", {}),
    )


def _provenance(finding: _Finding, memory: Memory) -> Provenance:
    return Provenance(
        memory_id=memory.serial,
        source_id=finding.passage.source.id,
        ref=finding.passage.ref,
        citation=finding.passage.citation,
        passage=finding.passage.number,
        start=finding.statement.start,
        end=finding.statement.end,
        deriver=DERIVER,
    )


def _record_progress(sources: Sequence[Source], passages: Sequence[Passage]) -> None:
    for passage in passages:
        passage.source.passages_derived = passage.number + 1
    for source in sources:
        source.error, source.attempts = "", 0
        source.status = Source.Status.READY if source.passages_derived >= source.passages else Source.Status.PENDING
    fetch(
        """UPDATE memories_source s SET passages_derived = step.done, status = step.status, error = '', attempts = 0
           FROM unnest(%s::uuid[], %s::int[], %s::text[]) step(id, done, status) WHERE s.id = step.id""",
        [[s.id for s in sources], [s.passages_derived for s in sources], [str(s.status) for s in sources]],
    )

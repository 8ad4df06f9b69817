"""The one pipeline from sources to memories."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from uuid import UUID

from accounts.sql import fetch, insert
from memories.index.writing import HeadStart
from memories.language.classification import classify
from memories.language.dates import event_time, find_periods
from memories.language.entities import entity_key, find_entities
from memories.language.statements import Statement, fingerprint, split_statements
from memories.language.terms import find_terms
from memories.language_model.client import Payer, is_configured, model_label
from memories.language_model.excerpts import Excerpt
from memories.language_model.rephrasing import Rephrased, rephrase
from memories.models import Channel, Memory, Provenance, Source
from memories.passages import Passage, next_passages
from memories.repeats import merge_repeats
from memories.revision import link_successor, retire_superseded
from memories.signals import derived, repeated
from memories.strength import born_importance

DERIVER = "local-1"
# A long source is derived in steps of this many passages, so that it shows progress and resumes after a crash.
PASSAGES_PER_STEP = 128
PASSAGES_PER_MODEL_STEP = 24


@dataclass(frozen=True)
class _Finding:
    passage: Passage
    statement: Statement
    rephrased: Rephrased | None = None

    @property
    def text(self) -> str:
        return (self.rephrased or self.statement).text


def derive(sources: Sequence[Source]) -> dict[UUID, list[Memory]]:
    """Take one step with each of these sources of one owner, and return the memories found in each."""
    passages = [passage for source in sources for passage in next_passages(source, _step_of(source))]
    findings = [_Finding(passage, statement) for passage in passages for statement in split_statements(passage.text)]
    findings = _with_rephrasings(findings) if is_configured() else findings
    with HeadStart([finding.text for finding in findings]) as index:
        _record_progress(sources, passages)
        replaced = retire_superseded(sources)
        drafts = [(_draft(finding), finding.passage.source) for finding in findings]
        memories = merge_repeats(drafts)
        fresh = list({memory.id: memory for memory in memories if memory.serial is None}.values())
        insert(fresh)
        insert([_provenance(finding, memory) for finding, memory in zip(findings, memories, strict=True)])
        index.add(fresh)

    by_source: dict[UUID, dict[int, Memory]] = defaultdict(dict)
    for finding, memory in zip(findings, memories, strict=True):
        by_source[finding.passage.source.id][memory.serial] = memory
    found = {source.id: list(by_source[source.id].values()) for source in sources}
    for source_id, old in replaced.items():
        link_successor(old, found[source_id][0])
    if fresh:
        derived.send(Memory, memories=fresh, source=sources[0], found=found, version=index.versions[0].id)
    if again := {kept: draft.stated_at for kept, (draft, _) in zip(memories, drafts, strict=True) if kept is not draft}:
        repeated.send(Memory, memories=again)
    return found


def _is_for_model(source: Source) -> bool:
    """Documents and imports are too long for it, and what its owner accepted or pinned keeps its words."""
    is_fresh = not source.options.keys() & {"import", "pinned"}
    return source.channel in (Channel.REMEMBER, Channel.CONVERSATION) and is_fresh and is_configured()


def _step_of(source: Source) -> int:
    return PASSAGES_PER_MODEL_STEP if _is_for_model(source) else PASSAGES_PER_STEP


def _with_rephrasings(findings: list[_Finding]) -> list[_Finding]:
    """A lone statement has no neighbour to draw on, so a short note never waits for the model."""
    by_source: dict[Source, list[int]] = defaultdict(list)
    for index, finding in enumerate(findings):
        by_source[finding.passage.source].append(index)
    texts = [indexes for source, indexes in by_source.items() if len(indexes) > 1 and _is_for_model(source)]
    if not texts:
        return findings
    source = findings[0].passage.source
    excerpts = [[Excerpt(findings[i].text, findings[i].passage.speaker) for i in indexes] for indexes in texts]
    answers = rephrase(Payer(source.organization_id, source.owner_id), excerpts)
    rephrased = {texts[text][statement]: answer for (text, statement), answer in answers.items()}
    return [replace(finding, rephrased=rephrased.get(index)) for index, finding in enumerate(findings)]


def _draft(finding: _Finding) -> Memory:
    passage, source, text = finding.passage, finding.passage.source, finding.text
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
        instructs=options.get("instructs", source.is_note),
        by_assistant=passage.by_assistant or options.get("by_assistant", False),
        fingerprint=_fingerprint(finding) if source.is_note else None,
        speaker=passage.speaker,
        position=passage.position,
        stated_at=passage.at,
        occurred_at=event_time(text, passage.at) if periods and "occurred_at" not in options else passage.at,
        periods=[[period.start, period.end] for period in periods],
        entities=_entities(finding),
        type=options.get("type", (finding.rephrased or inferred).type),
        polarity=options.get("polarity", inferred.polarity),
        commitment=options.get("commitment", Memory.Commitment.LEANING),
        importance=born_importance(source.channel),
        tags=options.get("tags", []),
        metadata=options.get("metadata", {}),
    )


def _fingerprint(finding: _Finding) -> int:
    """A model words a repeat differently each time. What counts is the original, and what the model added to it."""
    original = finding.statement.text
    added = set(find_terms(finding.text)) - set(find_terms(original)) if finding.rephrased else set()
    return fingerprint(" ".join([original, *sorted(added)]))


def _entities(finding: _Finding) -> list[str]:
    names = find_entities(finding.text)
    if not finding.rephrased:
        return names
    by_key: dict[str, str] = {}
    for name in [*names, *finding.rephrased.names]:
        by_key.setdefault(entity_key(name), name)
    return list(by_key.values())


def _provenance(finding: _Finding, memory: Memory) -> Provenance:
    return Provenance(
        memory_id=memory.serial,
        source_id=finding.passage.source.id,
        ref=finding.passage.ref,
        citation=finding.passage.citation,
        passage=finding.passage.number,
        start=finding.statement.start,
        end=finding.statement.end,
        deriver=model_label() if finding.rephrased else finding.passage.source.options.get("drafted_by", DERIVER),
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

"""Finding the memories that an answer can rest on."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from accounts.actor import Actor, Place
from memories.language.terms import find_terms
from memories.models import Memory, Tier
from recall.confidence import Confidence
from recall.links import follow_links
from recall.ranking import Hit
from recall.search import search
from recall.utterances import is_question, own_terms, subject_of
from sharing.readable import readable

MOST_FOR_MODEL = 8
MOST_EXCERPTS = 3
# An excerpt is worth showing beside the best one if it has this share of its score.
NEAR_BEST = 0.6
_SEARCHED = 24


@dataclass(frozen=True)
class Grounds:
    confidence: Confidence
    # Serials, best first: what a language model gets, and the first few of them, which answer without one.
    memories: list[int]
    excerpts: list[int]


def find_grounds(actor: Actor, question: str, earlier: Sequence[str] = (), told: Collection[int] = ()) -> Grounds:
    """In a chat, `earlier` is what the user said before, and `told` what the last reply cited."""
    subject = subject_of(question, earlier)
    confidence, hits, memories = _search(actor, f"{question} {subject}".strip())
    if subject:
        terms = own_terms(question)
        to_the_point = [hit for hit in hits if _held(memories[hit.serial], terms)]
        confidence = "weak" if terms and not to_the_point else confidence
        hits = to_the_point or _not_yet_told(hits, memories, told)
    if not hits:
        return Grounds("none", [], [])
    near = [hit for hit in hits[:MOST_EXCERPTS] if hit.score >= NEAR_BEST * hits[0].score]
    return Grounds(confidence, [hit.serial for hit in hits[:MOST_FOR_MODEL]], [hit.serial for hit in near])


def _search(actor: Actor, query: str) -> tuple[Confidence, list[Hit], dict[int, Memory]]:
    found = search(actor, query, limit=_SEARCHED)
    confidence, hits = found.confidence, follow_links(actor, found.hits, add_missing=True)
    rows = readable(actor).memories.filter(serial__in=[hit.serial for hit in hits]).only("text", "tier", "copy_of")
    memories = {memory.serial: memory for memory in rows}
    # Working memory holds the user's own earlier questions, which match well and answer nothing.
    asked = {serial for serial, memory in memories.items() if memory.tier == Tier.WORKING and is_question(memory.text)}
    hits = [hit for hit in hits if hit.serial in memories and hit.serial not in asked]
    if asked:
        confidence = search(replace(actor, place=Place(actor.place.project)), query, limit=1).confidence
    if asked and confidence == "none":
        terms = own_terms(query)
        confidence, hits = "weak", [hit for hit in hits if 2 * _held(memories[hit.serial], terms) >= max(len(terms), 1)]
    return confidence, hits, memories


def _not_yet_told(hits: Sequence[Hit], memories: dict[int, Memory], told: Collection[int]) -> list[Hit]:
    """The subject's words also find the last answer, and the very line that they were taken from."""
    kept = [hit for hit in hits if memories[hit.serial].tier != Tier.WORKING]
    return [hit for hit in kept if hit.serial not in told] or kept


def _held(memory: Memory, terms: set[str]) -> int:
    return len(terms.intersection(find_terms(memory.text)))

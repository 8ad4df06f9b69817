"""Judge a claim against one remembered statement."""

from typing import Literal

from memories.language.alignment import Alignment, align
from memories.language.assertions import CHARACTERS_READ, MOST_ASSERTIONS, Assertion, read_assertions
from memories.language.contradiction import is_repeated, judge
from memories.language.english import relations
from memories.language.roles import SUBJECT

Verdict = Literal["supported", "contradicted", "unknown"]


def judge_claim(claim: str, statement: str) -> Verdict:
    """Supported if the statement says every part of the claim, contradicted if it goes against any."""
    evidence = [part for part in read_assertions(statement) if not part.is_doubtful]
    parts = read_assertions(claim.rstrip().rstrip("?"))
    verdicts = {"unknown" if part.is_doubtful else _judge_part(part, evidence) for part in parts}
    if "contradicted" in verdicts:
        return "contradicted"
    is_read_whole = len(claim) <= CHARACTERS_READ and len(parts) < MOST_ASSERTIONS
    return "supported" if verdicts == {"supported"} and is_read_whole else "unknown"


def _judge_part(claim: Assertion, evidence: list[Assertion]) -> Verdict:
    pairs = [pair for part in evidence if not _is_narrower(pair := align(claim, part))]
    if any(map(is_repeated, pairs)):
        return "supported"
    return "contradicted" if any(judge(pair) == "conflict" for pair in pairs) else "unknown"


def _is_narrower(pair: Alignment) -> bool:
    """Whether the statement holds only under a condition, for some or in the past, or one is of "Ben's sister"."""
    claimed, stated = set(pair.old.words), set(pair.new.words)
    shared = [term for terms in pair.shared for term in terms]
    return bool(
        (stated & relations.CONDITIONS and not claimed & relations.CONDITIONS)
        or (stated & relations.PARTIALS and claimed & relations.UNIVERSALS)
        or ("only" in claimed - stated and not pair.only_old)
        or (pair.new.is_event and not pair.old.is_event and not pair.only_old)
        or any(term.is_possessor and term.role == SUBJECT and term.head not in pair.topic for term in shared)
    )

"""Judge whether a newer statement goes against an older one.

A change keeps the subject and alters one value. Statements that differ in what they are about as well as in their
values ("staging uses 5432", "production uses 6543") are two facts.
"""

from collections.abc import Iterable

from memories.language.alignment import HALF, MOST, SOME, Alignment, Place, align
from memories.language.assertions import Assertion, read_assertions
from memories.language.english import relations
from memories.language.roles import NAME, SUBJECT, VERB, WORD
from memories.language.subjects import has_other_subject, is_handover
from memories.language.values import Verdict, judge_change, judge_restatement, judge_without_topic

_GRAVITY: list[Verdict] = ["compatible", "unsure", "conflict"]


def compare(old: str, new: str) -> Verdict:
    return compare_each([old], new)[0]


def compare_each(olds: Iterable[str], new: str) -> list[Verdict]:
    """A verdict for each of `olds`. Reading a text costs more than aligning it, and this reads `new` once."""
    news = read_assertions(new)
    return [_compare(read_assertions(old), news) for old in olds]


def is_repeated(pair: Alignment) -> bool:
    """Whether the newer assertion says all that the older one does."""
    if pair.only_old or pair.old.is_negated != pair.new.is_negated or pair.is_swapped or pair.is_turned:
        return False
    agreeing = {old for old, new in pair.shared if old.is_excluded == new.is_excluded}
    return len(agreeing) == len(pair.old.terms)


def judge(pair: Alignment) -> Verdict:
    old, new = pair.old, pair.new
    if old.is_doubtful or new.is_doubtful:
        return "compatible"
    if not pair.topic:
        return judge_without_topic(pair)
    if is_handover(pair) or _ends_what_was_used(pair):
        return "conflict"
    if has_other_subject(pair) or (old.is_event and new.is_event and old.is_negated == new.is_negated):
        return "compatible"
    if verdict := _judge_exclusion(pair):
        return verdict
    if old.is_negated != new.is_negated:
        return _judge_negation(pair)
    if _is_history(pair) or relations.ADDITION.occur_in(new.words):
        return "compatible"
    if pair.is_turned and not new.reports_change:
        return "compatible" if pair.only_old else "conflict"
    return judge_change(pair) if new.reports_change else judge_restatement(pair)


def _compare(olds: list[Assertion], news: list[Assertion]) -> Verdict:
    unheard = [later for later in news if not any(_says_same(earlier, later) for earlier in olds)]
    verdicts: list[Verdict] = []
    for earlier in olds:
        pairs = (align(earlier, later) for later in unheard if not (earlier.is_doubtful or later.is_doubtful))
        verdict = _gravest(map(judge, pairs))
        if verdict != "compatible" and not any(is_repeated(align(earlier, later)) for later in news):
            verdicts.append(verdict)
    return _gravest(verdicts)


def _gravest(verdicts: Iterable[Verdict]) -> Verdict:
    return _GRAVITY[max(map(_GRAVITY.index, verdicts), default=0)]


def _says_same(one: Assertion, other: Assertion) -> bool:
    return one.words == other.words and [term.key for term in one.terms] == [term.key for term in other.terms]


def _is_history(pair: Alignment) -> bool:
    """What happened stays true, unless the newer one tells the same event again."""
    is_other_deed = any(term.role == VERB for term in pair.only_old) and len(pair.topic) < 2
    return pair.old.is_event and (is_other_deed or (pair.overlap < MOST and not pair.differs_in(Place.QUANTITY)))


def _ends_what_was_used(pair: Alignment) -> bool:
    """ "Jenkins was retired" and "swapped Jenkins for Drone" go against whatever rested on Jenkins."""
    ended = [old for old, new in pair.shared if new.is_excluded and not old.is_excluded and old.kind == NAME]
    if not ended or pair.old.is_negated or pair.old.is_event or any(term.is_excluded for term in pair.only_new):
        return False
    is_end_for_all = all(term.is_excluded for term in pair.new.subject) and len(pair.only_new) <= 1
    return is_end_for_all and pair.new.reports_change and any(term.role != SUBJECT for term in ended)


def _judge_exclusion(pair: Alignment) -> Verdict | None:
    """One says "instead of Jira" or "from 9:30", where the other holds to it."""
    held = {old.key for old, new in pair.shared if old.is_excluded == new.is_excluded}
    flipped = [(old, new) for old, new in pair.shared if old.key not in held]
    if not flipped or pair.old.is_negated or pair.new.is_negated or pair.differs_in(Place.SCOPE, Place.MODIFIER):
        return None
    excluder, unshared = (pair.new, pair.only_new) if flipped[0][1].is_excluded else (pair.old, pair.only_old)
    if 2 * sum(term.is_excluded for term in unshared) > sum(term.is_excluded for term in excluder.terms):
        return None
    is_value = any(old.kind != WORD and old.role != SUBJECT for old, _ in flipped)
    needed = MOST if not (is_value or pair.new.reports_change) else SOME if is_value else HALF
    return "conflict" if pair.overlap >= needed else None


def _judge_negation(pair: Alignment) -> Verdict:
    """Only one is negated: does it deny the very thing that the other says?"""
    if pair.differs_in(Place.QUANTITY, Place.MODIFIER, Place.SCOPE, Place.VALUE, Place.OPPOSITE):
        return "compatible"
    denier, unshared = (pair.new, pair.only_new) if pair.new.is_negated else (pair.old, pair.only_old)
    if any(old.is_excluded != new.is_excluded for old, new in pair.shared):  # Both deny it, in different words.
        return "compatible"
    covered = 1 - len(unshared) / len(denier.terms)
    is_only_subject = all(old.role == SUBJECT for old, _ in pair.shared) and bool(unshared and pair.only_old)
    if is_only_subject or covered < HALF:
        return "compatible"
    return "conflict" if covered >= (HALF if pair.new.reports_change else MOST) else "unsure"

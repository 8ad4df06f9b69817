"""Judge whether a newer statement goes against an older one.

A change keeps the subject and alters one value. Statements that differ in what they are about as well as in their
values ("staging uses 5432", "production uses 6543") are two facts.
"""

from typing import Literal

from memories.language.alignment import Alignment, Place, align
from memories.language.assertions import Assertion, read_assertions
from memories.language.english import relations
from memories.language.roles import NAME, OBJECT, SUBJECT, VERB, WORD, Term, key_of

Verdict = Literal["conflict", "unsure", "compatible"]

# Degrees of overlap.
SOME, HALF, MOST = 0.33, 0.5, 0.7
WORDS_IN_VALUE = 2

_ATTRIBUTES = frozenset(map(key_of, relations.ATTRIBUTES))
_GRAVITY: list[Verdict] = ["compatible", "unsure", "conflict"]


def compare(old: str, new: str) -> Verdict:
    olds, news = read_assertions(old), read_assertions(new)
    verdicts: list[Verdict] = ["compatible"]
    for earlier in olds:
        pairs = [align(earlier, later) for later in news]
        if not any(map(is_repeated, pairs)):
            verdicts += (judge(pair) for pair in pairs if not any(_says_same(pair.new, other) for other in olds))
    return max(verdicts, key=_GRAVITY.index)


def is_repeated(pair: Alignment) -> bool:
    """Whether the newer assertion says all that the older one does."""
    if pair.only_old or pair.old.is_negated != pair.new.is_negated or _is_swapped(pair) or _is_turned(pair):
        return False
    agreeing = {old for old, new in pair.shared if old.is_excluded == new.is_excluded}
    return len(agreeing) == len(pair.old.terms)


def judge(pair: Alignment) -> Verdict:
    old, new = pair.old, pair.new
    if old.is_doubtful or new.is_doubtful:
        return "compatible"
    if not pair.topic:
        return "conflict" if _is_move_of_home(pair) else "compatible"
    if _is_handover(pair):
        return "conflict"
    if _has_other_subject(pair) or (old.is_event and new.is_event and old.is_negated == new.is_negated):
        return "compatible"
    if verdict := _judge_exclusion(pair):
        return verdict
    if old.is_negated != new.is_negated:
        return _judge_negation(pair)
    if relations.ADDITION.occur_in(new.words):
        return "compatible"
    if _is_turned(pair) and not pair.only_old:
        return "conflict"
    return _judge_change(pair) if new.reports_change else _judge_restatement(pair)


def _says_same(one: Assertion, other: Assertion) -> bool:
    said = [[(term.key, term.role, term.is_excluded) for term in side.terms] for side in (one, other)]
    return said[0] == said[1] and one.is_negated == other.is_negated


def _leftovers(pair: Alignment) -> tuple[list[Term], list[Term]]:
    """The terms of each side that the other neither repeats nor answers with a value of its own."""
    # A value is a word or two: long runs of unlike words are no values, but another subject matter.
    rivals = pair.at(Place.QUANTITY, Place.OPPOSITE) + pair.at(Place.VALUE)[:WORDS_IN_VALUE]
    values = {term for terms in rivals for term in terms}
    return (
        [term for term in pair.only_old if term not in values and not term.is_excluded],
        [term for term in pair.only_new if term not in values and not term.is_excluded],
    )


def _overlap(pair: Alignment) -> float:
    """How much the two have in common, from 0 to 1. What only the longer one adds counts for little."""
    fewer, more = sorted(map(len, _leftovers(pair)))
    return len(pair.topic) / (len(pair.topic) + fewer + (more - fewer) / 4)


def _is_move_of_home(pair: Alignment) -> bool:
    """ "We live in Leeds" and "we moved to York" share no word."""
    is_one_person = pair.old.is_about_speaker and pair.new.is_about_speaker
    is_move = relations.MOVING_HOME.occur_in(pair.new.words) and any(term.key == "live" for term in pair.old.terms)
    return is_one_person and is_move and pair.differs_in(Place.VALUE)


def _is_handover(pair: Alignment) -> bool:
    """Another name in a role that has one holder: "Dana owns billing", "Felix owns billing"."""
    rivals = pair.at(Place.SUBJECT) or pair.at(Place.VALUE)
    if not rivals or not set(pair.differences) <= {Place.SUBJECT, Place.VERB, Place.VALUE}:
        return False
    old, new = rivals[0]
    if SUBJECT not in (old.role, new.role) or old.head in pair.topic:
        return False
    are_people = all(term.kind == NAME and term.lemma.isalpha() for term in (old, new))
    is_same_role = all(term.role in (old.role, VERB) for term in pair.only_old)
    return are_people and is_same_role and all(map(_names_sole_holder, (pair.old, pair.new)))


def _names_sole_holder(assertion: Assertion) -> bool:
    if assertion.is_negated or relations.ADDITION.occur_in(assertion.words):
        return False
    return relations.ONE_HOLDER.occur_in(assertion.words) or (
        assertion.words[1] in ("the", "our", "my") and "is" in assertion.words
    )


def _has_other_subject(pair: Alignment) -> bool:
    rivals = pair.at(Place.SUBJECT)
    if any(old.head == new.head and old.head in pair.topic for old, new in rivals):
        return True
    if any(old.role == new.role == SUBJECT for old, new in pair.shared):
        # "Session tokens" may come back as "session length", but only with word of a change is that likely.
        return any(not pair.new.reports_change or NAME in (old.kind, new.kind) for old, new in rivals)
    # A subject may return as an object: "Security cut the dashboard timeout".
    if not pair.old.subject or any(SUBJECT in (old.role, new.role) for old, new in pair.shared):
        return False
    # "Scaled feed-svc to 5 replicas" has no subject, and still names another thing.
    return any(not term.is_quantity and term.role != VERB for term in pair.only_new)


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
    return "conflict" if _overlap(pair) >= needed else None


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


def _judge_change(pair: Alignment) -> Verdict:
    """The newer one says that something changed: is it what the older one told?"""
    overlap = _overlap(pair)
    if pair.differs_in(Place.SCOPE, Place.MODIFIER) and pair.differs_in(Place.QUANTITY, Place.VALUE):
        return "unsure" if overlap >= MOST else "compatible"
    if pair.differs_in(Place.QUANTITY, Place.OPPOSITE, Place.MODIFIER):
        return "conflict" if overlap >= SOME else "unsure"
    if not pair.only_old or not pair.only_new:
        return "conflict" if _is_swapped(pair) else "compatible"
    if overlap < SOME:
        return "compatible"
    if values := pair.at(Place.VALUE):
        is_added = pair.new.words.count("now") and _is_many_valued(pair.new, values[0][1])
        is_loose = len(pair.topic) < 2 and (pair.differs_in(Place.VERB) or overlap < HALF)
        return "unsure" if is_added or is_loose or _loses_quantity(pair) else "conflict"
    if _loses_quantity(pair) or relations.HAVING.occur_in(pair.new.words):
        return "compatible" if len(pair.topic) < 2 else "unsure"
    return "conflict" if len(pair.topic) >= 2 else "unsure"


def _loses_quantity(pair: Alignment) -> bool:
    """If only one gives a figure, they likely tell of different sides of their subject."""
    old_has, new_has = (
        any(term.is_quantity and term.kind != "month" and term.role != "of" for term in terms)
        for terms in (pair.only_old, pair.only_new)
    )
    return old_has != new_has


def _judge_restatement(pair: Alignment) -> Verdict:
    """Nothing says that anything changed, so the two must be alike in all but one value."""
    if _is_swapped(pair):
        return "conflict" if relations.ONE_WAY.occur_in(pair.new.words) else "compatible"
    places = set(pair.differences)
    if places == {Place.QUANTITY, Place.VERB}:
        return "unsure" if _overlap(pair) >= MOST else "compatible"
    if len(places) != 1 or (overlap := _overlap(pair)) < HALF:
        return "compatible"
    rivals = pair.at(*places)
    if places == {Place.QUANTITY}:
        return "conflict" if _is_one_measure(pair) else "unsure"
    if places == {Place.OPPOSITE}:
        return "conflict" if overlap >= MOST else "unsure"
    if places <= {Place.SUBJECT, Place.SCOPE, Place.VERB} or pair.old.is_negated:
        return "compatible"
    return _judge_other_value(pair, rivals)


def _is_one_measure(pair: Alignment) -> bool:
    old_rest, new_rest = _leftovers(pair)
    narrows = any(
        term.role in relations.SCOPE_PREPOSITIONS
        or (term.head in pair.topic and term.role == SUBJECT and term.lemma not in relations.MEANINGS)
        for term in (*old_rest, *new_rest)
    )
    is_timetable = {old.kind for old, _ in pair.at(Place.QUANTITY)} > {"weekday"}
    return not (narrows or is_timetable or (old_rest and new_rest and _overlap(pair) < MOST))


def _judge_other_value(pair: Alignment, rivals: list[tuple[Term, Term]]) -> Verdict:
    old, new = rivals[0]
    if len({term.role for term, _ in rivals}) > 1 or _is_many_valued(pair.old, old):
        return "compatible"
    if not all(_is_same_role(*terms) for terms in pair.shared):
        return "compatible"
    old_rest, new_rest = (
        [term for term in rest if all(term not in rival for rival in rivals)] for rest in _leftovers(pair)
    )
    if any(term.role == VERB or term.is_quantity for term in (*old_rest, *new_rest)) or (old_rest and new_rest):
        return "unsure" if _overlap(pair) >= MOST else "compatible"
    return "conflict" if _is_single_valued(pair.old, old, new) else "unsure"


def _is_same_role(old: Term, new: Term) -> bool:
    return (
        old.role == new.role or SUBJECT in (old.role, new.role) or {old.role, new.role} <= relations.PLACE_PREPOSITIONS
    )


def _is_many_valued(assertion: Assertion, value: Term) -> bool:
    if "only" in assertion.words:
        return False
    if value.role == OBJECT and relations.HAVING.occur_in(assertion.words):
        return True
    return relations.ONE_OF_MANY.occur_in(assertion.words) or any(
        term.role == VERB and term.lemma in relations.MANY_OBJECTS and value.role == OBJECT for term in assertion.terms
    )


def _is_single_valued(assertion: Assertion, old: Term, new: Term) -> bool:
    """Most verbs take many objects at once; a thing has one place, maker or means."""
    if old.role != OBJECT or "only" in assertion.words:
        return new.role != OBJECT
    verbs = [term.lemma for term in assertion.terms if term.role == VERB]
    if verbs:
        return verbs[0] in relations.ONE_OBJECT
    # "The pool is heated" and "the pool is indoors" can both hold; "the colour is green" names its attribute.
    is_attribute = any(term.key in _ATTRIBUTES for term in assertion.subject)
    return old.kind == new.kind == NAME or is_attribute or not assertion.subject


def _is_swapped(pair: Alignment) -> bool:
    """Two terms have changed places: "prefers calls to texts", "prefers texts to calls"."""
    kept = {old.key for old, new in pair.shared if old.role == new.role}
    moves = {
        (old.role, new.role) for old, new in pair.shared if old.key not in kept and VERB not in (old.role, new.role)
    }
    has_verb = any(old.role == new.role == VERB for old, new in pair.shared) or "than" in pair.old.words
    is_passive = ("by" in pair.old.words) != ("by" in pair.new.words)
    return has_verb and not is_passive and any((after, before) in moves for before, after in moves)


def _is_turned(pair: Alignment) -> bool:
    """As in "before the talk" and "after the talk"."""
    kept = {old.key for old, new in pair.shared if old.role == new.role}
    return any(
        {old.role, new.role} in relations.OPPOSITE_PREPOSITIONS for old, new in pair.shared if old.key not in kept
    )

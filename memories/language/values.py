"""Judge whether two assertions about one subject give it values that cannot both hold."""

from typing import Literal

from memories.language.alignment import HALF, MOST, SOME, Alignment, Place
from memories.language.assertions import Assertion
from memories.language.english import grammar, relations
from memories.language.roles import NAME, OBJECT, SUBJECT, VERB, Term, key_of

Verdict = Literal["conflict", "unsure", "compatible"]

_ATTRIBUTES = frozenset(map(key_of, relations.ATTRIBUTES))


def judge_change(pair: Alignment) -> Verdict:
    """The newer one says that something changed: is it what the older one told?"""
    overlap = pair.overlap
    if pair.differs_in(Place.SCOPE, Place.MODIFIER) and pair.differs_in(Place.QUANTITY, Place.VALUE):
        return "unsure" if overlap >= MOST else "compatible"
    if pair.differs_in(Place.QUANTITY, Place.OPPOSITE, Place.MODIFIER):
        return "conflict" if overlap >= SOME else "unsure"
    if not pair.only_old or not pair.only_new:
        return "conflict" if pair.is_swapped else "compatible"
    if overlap < SOME:
        return "compatible"
    if values := pair.at(Place.VALUE):
        is_added = "now" in pair.new.words and _is_many_valued(pair.new, values[0][1])
        is_loose = len(pair.topic) < 2 and (pair.differs_in(Place.VERB) or overlap < HALF)
        are_names = any(old.kind == new.kind == NAME for old, new in values) and len(pair.topic) >= 2
        return "unsure" if is_added or is_loose or (_loses_quantity(pair) and not are_names) else "conflict"
    if _loses_quantity(pair) or relations.HAVING.occur_in(pair.new.words):
        return "compatible" if len(pair.topic) < 2 else "unsure"
    return "conflict" if len(pair.topic) >= 2 and overlap >= HALF else "unsure"


def judge_restatement(pair: Alignment) -> Verdict:
    """Nothing says that anything changed, so the two must be alike in all but one value."""
    if pair.is_swapped:
        return "conflict" if relations.ONE_WAY.occur_in(pair.new.words) else "compatible"
    places = set(pair.differences)
    if places == {Place.QUANTITY, Place.VERB}:
        return "unsure" if pair.overlap >= MOST else "compatible"
    if len(places) != 1 or (overlap := pair.overlap) < HALF:
        return "compatible"
    rivals = pair.at(*places)
    if places == {Place.QUANTITY}:
        return "conflict" if _is_one_measure(pair) else "unsure"
    if places == {Place.OPPOSITE}:
        return "conflict" if overlap >= MOST else "unsure"
    if places <= {Place.SUBJECT, Place.SCOPE, Place.VERB} or pair.old.is_negated:
        return "compatible"
    return _judge_other_value(pair, rivals)


def judge_without_topic(pair: Alignment) -> Verdict:
    """Two may share no term and still share their speaker: "we live in Leeds", "we moved to York"."""
    old, new = pair.old, pair.new
    is_one_speaker = old.is_about_speaker and new.is_about_speaker and not (old.subject or new.subject)
    if not is_one_speaker or old.is_negated or new.is_negated or set(pair.differences) != {Place.VALUE}:
        return "compatible"
    if relations.MOVING_HOME.occur_in(new.words) and any(term.key == "live" for term in old.terms):
        return "conflict"
    is_bare_choice = "use" in old.words and not any(pair.leftovers) and not relations.ADDITION.occur_in(new.words)
    if is_bare_choice and (new.reports_change or "use" in new.words):
        return "conflict" if new.reports_change and len(old.terms) == 1 and new.terms[0].kind == NAME else "unsure"
    return "compatible"


def _loses_quantity(pair: Alignment) -> bool:
    """If only one gives a figure, they likely tell of different sides of their subject."""
    old_has, new_has = (
        any(term.is_quantity and term.kind != "month" and term.role != "of" for term in terms)
        for terms in (pair.only_old, pair.only_new)
    )
    return old_has != new_has


def _is_one_measure(pair: Alignment) -> bool:
    old_rest, new_rest = pair.leftovers
    narrows = any(
        term.role in relations.SCOPE_PREPOSITIONS
        or (term.head in pair.topic and term.role == SUBJECT and term.lemma not in relations.MEANINGS)
        for term in (*old_rest, *new_rest)
    )
    # In "blocks port 23" the number names one of many ports.
    is_one_of_many = any(
        _is_many_valued(pair.old, old) and any(term.head == old.key for term in pair.old.terms)
        for old, _ in pair.at(Place.QUANTITY)
    )
    is_timetable = {old.kind for old, _ in pair.at(Place.QUANTITY)} > {"weekday"}
    return not (narrows or is_one_of_many or is_timetable or (old_rest and new_rest and pair.overlap < MOST))


def _judge_other_value(pair: Alignment, rivals: list[tuple[Term, Term]]) -> Verdict:
    old, new = rivals[0]
    if len({term.role for term, _ in rivals}) > 1 or _is_many_valued(pair.old, old):
        return "compatible"
    if not all(_is_same_role(*terms) for terms in pair.shared):
        return "compatible"
    old_rest, new_rest = (
        [term for term in rest if all(term not in rival for rival in rivals)] for rest in pair.leftovers
    )
    rest = old_rest + new_rest
    if (old_rest and new_rest) or len(rest) > 2 or any(term.role == VERB or term.is_quantity for term in rest):
        return "unsure" if pair.overlap >= MOST else "compatible"
    return "conflict" if _is_single_valued(pair, old, new) else "unsure"


def _is_same_role(old: Term, new: Term) -> bool:
    return (
        old.role == new.role or SUBJECT in (old.role, new.role) or {old.role, new.role} <= relations.PLACE_PREPOSITIONS
    )


def _is_many_valued(assertion: Assertion, value: Term) -> bool:
    if "only" in assertion.words:
        return False
    if assertion.is_ongoing:
        return True
    is_make = value.kind == NAME and assertion.words[1] in grammar.POSSESSIVES  # "My laptop is a ThinkPad".
    if value.role == OBJECT and relations.HAVING.occur_in(assertion.words) and not is_make:
        return True
    return relations.ONE_OF_MANY.occur_in(assertion.words) or any(
        term.role == VERB and term.lemma in relations.MANY_OBJECTS and value.role == OBJECT for term in assertion.terms
    )


def _is_single_valued(pair: Alignment, old: Term, new: Term) -> bool:
    """Most verbs take many objects at once; a thing has one place, maker or means."""
    assertion = pair.old
    if "only" in assertion.words:
        return True
    verbs = [term.lemma for term in assertion.terms if term.role == VERB]
    if old.role != OBJECT:
        # "Appears on signup" leaves room for other occasions; "is kept in the shed" and "lives in Leeds" do not.
        is_state = not verbs or verbs[0] in relations.ONE_PLACE or not grammar.BE.isdisjoint(assertion.words)
        return new.role != OBJECT and (is_state or (NAME in (old.kind, new.kind) and old.role != "to"))
    if verbs:
        return verbs[0] in relations.ONE_OBJECT
    # "The pool is heated" and "the pool is indoors" can both hold; "the colour is green" names its attribute.
    is_attribute = any(term.key in _ATTRIBUTES for term in assertion.subject)
    is_attribute |= {old.lemma, new.lemma} <= relations.COLOURS
    is_means = all(not relations.USING.isdisjoint(side.words) for side in (pair.old, pair.new))
    return old.kind == new.kind == NAME or is_attribute or is_means

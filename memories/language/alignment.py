"""Line two assertions up: the terms that they share, and the places where each has a different one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from memories.language.assertions import Assertion
from memories.language.english import lexicon, relations
from memories.language.quantities import NUMBER
from memories.language.roles import NAME, PURPOSE, SUBJECT, VERB, WORD, Term

# Degrees of overlap.
SOME, HALF, MOST = 0.33, 0.5, 0.7
WORDS_IN_VALUE = 2

_WRITTEN_AS_BARE_NUMBER = {NUMBER, "money", "clock"}


class Place(Enum):
    SUBJECT = auto()  # staging, production
    QUANTITY = auto()  # 5432, 6543
    OPPOSITE = auto()  # open, closed
    MODIFIER = auto()  # the read timeout, the connect timeout
    SCOPE = auto()  # for uploads, for searches
    VERB = auto()  # departs, arrives
    VALUE = auto()  # in Leeds, in York


@dataclass
class Alignment:
    old: Assertion
    new: Assertion
    shared: list[tuple[Term, Term]]
    topic: set[str]  # The keys of the shared terms, quantities aside.
    only_old: list[Term]
    only_new: list[Term]

    @cached_property
    def differences(self) -> dict[Place, list[tuple[Term, Term]]]:
        return _differences(self.only_old, self.only_new, self.topic)

    def differs_in(self, *places: Place) -> bool:
        return any(place in self.differences for place in places)

    def at(self, *places: Place) -> list[tuple[Term, Term]]:
        return [pair for place in places for pair in self.differences.get(place, ())]

    @property
    def leftovers(self) -> tuple[list[Term], list[Term]]:
        """The terms of each side that the other neither repeats nor answers with a value of its own."""
        # A value is a word or two: long runs of unlike words are no values, but another subject matter.
        rivals = self.at(Place.QUANTITY, Place.OPPOSITE) + self.at(Place.VALUE)[:WORDS_IN_VALUE]
        values = {term for terms in rivals for term in terms}
        return (
            [term for term in self.only_old if term not in values and not term.is_excluded],
            [term for term in self.only_new if term not in values and not term.is_excluded],
        )

    @property
    def overlap(self) -> float:
        """How much the two have in common, from 0 to 1. What only the longer one adds counts for little."""
        fewer, more = sorted(map(len, self.leftovers))
        return len(self.topic) / (len(self.topic) + fewer + (more - fewer) / 4)

    @property
    def is_swapped(self) -> bool:
        """Two terms have changed places: "prefers calls to texts", "prefers texts to calls"."""
        kept = {old.key for old, new in self.shared if old.role == new.role}
        moves = {
            (old.role, new.role) for old, new in self.shared if old.key not in kept and VERB not in (old.role, new.role)
        }
        has_verb = any(old.role == new.role == VERB for old, new in self.shared) or "than" in self.old.words
        is_passive = ("by" in self.old.words) != ("by" in self.new.words)
        return has_verb and not is_passive and any((after, before) in moves for before, after in moves)

    @property
    def is_turned(self) -> bool:
        """As in "before the talk" and "after the talk"."""
        kept = {old.key for old, new in self.shared if old.role == new.role}
        return any(
            {old.role, new.role} in relations.OPPOSITE_PREPOSITIONS for old, new in self.shared if old.key not in kept
        )


def align(old: Assertion, new: Assertion) -> Alignment:
    shared = list(_shared(old.terms, new.terms))
    topic = {term.key for term, _ in shared if not term.is_quantity}
    matched = {term for pair in shared for term in pair}
    only_old, only_new = ([term for term in side.terms if term not in matched] for side in (old, new))
    return Alignment(old, new, shared, topic, only_old, only_new)


def _shared(olds: list[Term], news: list[Term]) -> Iterator[tuple[Term, Term]]:
    old_keys, new_keys = {term.key for term in olds}, {term.key for term in news}
    yield from ((old, new) for old in olds if old.key in new_keys for new in news if new.key == old.key)
    olds = [term for term in olds if term.key not in new_keys and not term.is_quantity]
    news = [term for term in news if term.key not in old_keys and not term.is_quantity]
    for old in olds:
        synonyms = lexicon.synonyms(old.lemma) if old.kind == WORD else ()
        for new in news:
            if new.lemma in synonyms and old.lemma in lexicon.synonyms(new.lemma):
                yield old, new
    yield from _spelled_out(olds, news)
    yield from ((old, new) for new, old in _spelled_out(news, olds))


def _spelled_out(shorts: list[Term], longs: list[Term]) -> Iterator[tuple[Term, Term]]:
    """Pairs each acronym among `shorts` with the words that it stands for."""
    initials = "".join(term.lemma[0] for term in longs)
    for short in shorts:
        letters = short.lemma.removesuffix("s")
        if short.kind == NAME and len(letters) > 2 and (start := initials.find(letters)) >= 0:
            yield from ((short, long) for long in longs[start : start + len(letters)])


def _differences(olds: list[Term], news: list[Term], topic: set[str]) -> dict[Place, list[tuple[Term, Term]]]:
    differences: dict[Place, list[tuple[Term, Term]]] = {}
    news = [term for term in news if not term.is_excluded]
    for old in olds:
        if not old.is_excluded and (found := _rival(old, news, topic)):
            differences.setdefault(found[0], []).append((old, found[1]))
            news.remove(found[1])
    return differences


def _rival(old: Term, news: list[Term], topic: set[str]) -> tuple[Place, Term] | None:
    for place, test in _TESTS.items():
        for new in news:
            if test(old, new) and (place is not Place.MODIFIER or old.head in topic):
                return place, new
    return None


def _name_two_subjects(old: Term, new: Term) -> bool:
    is_count = old.kind == new.kind == NUMBER and old.head and old.head == new.head and old.lemma.isalpha()
    return old.role == new.role == SUBJECT and old.is_quantity == new.is_quantity and not is_count


def _are_opposites(old: Term, new: Term) -> bool:
    short, long = sorted((old.lemma, new.lemma), key=len)
    is_prefixed = len(short) > 3 and long.endswith(short) and long[: -len(short)] in relations.NEGATING_PREFIXES
    return is_prefixed or (old.kind == WORD and new.lemma in lexicon.antonyms(old.lemma))


def _measure_one_thing(old: Term, new: Term) -> bool:
    if not (old.is_quantity and new.is_quantity):
        return False
    if old.kind == new.kind:
        return old.kind != NUMBER or old.head == new.head or not (old.head and new.head)
    bare = old if old.kind == NUMBER else new
    return bare.kind == NUMBER and not bare.head and {old.kind, new.kind} <= _WRITTEN_AS_BARE_NUMBER


def _fill_one_place(old: Term, new: Term) -> bool:
    roles = {old.role, new.role}
    if old.is_quantity or new.is_quantity or not {VERB, PURPOSE}.isdisjoint(roles):
        return False
    return len(roles) == 1 or old.kind == new.kind == NAME or roles <= relations.PLACE_PREPOSITIONS


# A term's rival is the first that passes the earliest test.
_TESTS: dict[Place, Callable[[Term, Term], bool]] = {
    Place.SUBJECT: _name_two_subjects,
    Place.QUANTITY: _measure_one_thing,
    Place.MODIFIER: lambda old, new: old.head == new.head and not (old.is_quantity or new.is_quantity),
    Place.SCOPE: lambda old, new: old.role == new.role and old.role in relations.SCOPE_PREPOSITIONS,
    Place.OPPOSITE: _are_opposites,
    Place.VERB: lambda old, new: old.role == new.role == VERB,
    Place.VALUE: _fill_one_place,
}

"""Reduce clauses to terms: what each telling word is, and what part it plays."""

from dataclasses import dataclass, field
from functools import lru_cache

import Stemmer

from memories.language.clauses import Clause, opens_with_past
from memories.language.english import grammar, naming, relations
from memories.language.entities import entity_key
from memories.language.identifiers import is_identifier, is_noun_compound
from memories.language.quantities import NUMBER, read_quantity
from memories.language.tokens import Token, token_at

SUBJECT, VERB, OBJECT, PURPOSE = "subject", "verb", "object", "purpose"
WORD, NAME = "word", "name"

_NO_TERMS = grammar.CLOSED_CLASS | naming.TITLES | relations.EMPTY_WORDS | {"&"}
_GOVERNING = grammar.PREPOSITIONS | grammar.SUBORDINATORS
_TELLING_CHANGE = relations.CHANGE_VERBS | relations.ENDING_VERBS
_BEFORE_NO_CHANGE = grammar.DETERMINERS | grammar.words("is are be get gets")
_DENYING = grammar.NEGATIONS | {"avoid", "without"}
_LABELS = naming.NUMBERED | grammar.words("version release plan tier level group zone site subnet option type")


@dataclass(slots=True, eq=False)
class Term:
    key: str
    kind: str  # WORD, NAME or a kind of quantity.
    lemma: str
    is_quantity: bool = False
    role: str = OBJECT  # Or SUBJECT, VERB, PURPOSE, or the preposition that governs it.
    head: str = ""  # The key of the term that it describes or counts: "timeout" for the "read" of "read timeout".
    is_possessor: bool = False
    is_excluded: bool = False  # Named as what does not hold: "instead of Jira", "moved from Leeds", "not npm".


def read_terms(clauses: list[Clause], main: Clause) -> tuple[list[Term], bool]:
    """The terms of `clauses`, and whether `main`, the chief one among them, is negated."""
    terms: list[Term] = []
    is_negated = False
    for clause in clauses:
        reader = _Reader(clause, is_main=clause is main)
        reader.read()
        terms += reader.terms
        is_negated ^= reader.is_negated
    return terms, is_negated


def tells_change(tokens: list[Token], index: int) -> bool:
    """ "Keys were replaced" tells of a change; "keys are replaced yearly" of a routine."""
    token = tokens[index]
    if token.word.lemma not in _TELLING_CHANGE and token.lower != "gone":
        return False
    previous = token_at(tokens, index - 1).lower
    if token_at(tokens, index + 1).lower in ("me", "us", "you"):  # "It moved me".
        return False
    if token.word.form == "ed" or token.lower in ("cut", "quit", "shut"):
        if not index:  # "Deprecated fields stay for a year".
            return opens_with_past(tokens[:6]) or token.lower == "cut"
        return previous not in _BEFORE_NO_CHANGE or (previous in grammar.BE and token.lower in relations.ENDED_STATES)
    return token.word.form == "ing" and previous in grammar.BE


@lru_cache(maxsize=20_000)
def key_of(lemma: str) -> str:
    meaning = entity_key(relations.MEANINGS.get(lemma, lemma)[: grammar.LONGEST_WORD])
    # A stemmer must not be shared between threads, and costs little to make.
    return str(Stemmer.Stemmer("english", 0).stemWord(meaning)) if meaning.isascii() else meaning


@dataclass(slots=True)
class _Reader:
    clause: Clause
    is_main: bool
    terms: list[Term] = field(default_factory=list)
    role: str = OBJECT
    is_negated: bool = False
    is_excluding: bool = False
    described: Term | None = None  # The term just before, which the next one may be the head of.

    def read(self) -> None:
        tokens, verb = self.clause.tokens, self.clause.verb
        self.role = SUBJECT if verb and self.is_main else OBJECT
        index = 0
        while index < len(tokens):
            if index == verb and not self.clause.is_condition:
                self.role, self.described, self.is_excluding = VERB, None, False
            term, width = self._term(tokens, index)
            if term:
                term.is_possessor = tokens[index].is_possessive
                self._add(term)
            else:
                self._pass(tokens, index)
            index += width
        if relations.OUT_OF_USE.occur_in([*self.clause.words, "^"]):
            self.terms, self.is_negated = [term for term in self.terms if term.role == SUBJECT], False
            self._exclude_all()

    def _exclude_all(self) -> None:
        for term in self.terms:
            term.is_excluded = True

    def _term(self, tokens: list[Token], index: int) -> tuple[Term | None, int]:
        token, following = tokens[index], token_at(tokens, index + 1)
        if self.role == SUBJECT and token.lower in _LABELS and _is_label_number(following):
            return Term(entity_key(token.lower + following.lower), NAME, token.lower), 2
        if self._is_heading(tokens, index):
            return Term(entity_key(token.lower + following.lower), NAME, token.lower, role=SUBJECT), 2
        if quantity := read_quantity(tokens, index):
            key = quantity.value if quantity.kind == NUMBER else f"{quantity.kind} {quantity.value}"
            return Term(key, quantity.kind, token.lower, is_quantity=True), quantity.width
        if state := _switch_state(tokens, index):
            return Term(key_of(state), WORD, state), 1
        if (token.lower, following.lower) == ("these", "days"):
            return None, 2
        if token.lower in _NO_TERMS and not (token.text in ("US", "IT", "A") and token.follows_space):
            return None, 1
        if _is_name(token):
            return Term(key_of(token.word.lemma), NAME, token.lower), 1
        is_verb = self.role == VERB and token.word.can_be_verb
        is_light = token.word.lemma in relations.LIGHT_VERBS or token.lower in relations.LIGHT_PARTICIPLES
        if tells_change(tokens, index) or (is_verb and is_light):
            return None, 1
        lemma = token.lower if token.lower in relations.MEANINGS else token.word.lemma
        is_verb = is_verb and (token.word.form in ("ed", "ing") or token_at(tokens, index - 1).lower not in grammar.BE)
        return Term(key_of(lemma), WORD, lemma, role=VERB if is_verb else OBJECT), 1

    def _is_heading(self, tokens: list[Token], index: int) -> bool:
        """As in "Note 12 about gardening" and "Step 3: ...", where the number tells which and not how many."""
        if self.clause.verb or not token_at(tokens, index + 1).text.isdigit():
            return False
        if tokens[index].lower == "number":
            return True
        if index or "n" not in tokens[0].word.parts:
            return False
        return tokens[2].lower in grammar.PREPOSITIONS if len(tokens) > 2 else not self.is_main

    def _add(self, term: Term) -> None:
        if self.role == VERB:
            self.role = OBJECT
        if term.role == OBJECT:
            term.role = self.role
        if term.lemma in relations.NEGATIVE_MEANINGS:
            self.is_negated ^= self.is_main
        term.is_excluded = self.is_excluding
        if self.described and self.described.role == term.role:
            self.described.head = term.key
        self.described = term
        self.terms.append(term)

    def _pass(self, tokens: list[Token], index: int) -> None:
        """Take in a word that is no term, but may change how the next ones count."""
        token = tokens[index]
        self.described = None
        if token.lower in _DENYING:
            is_at_verb = self.role in (SUBJECT, VERB) or not self.terms
            if self.is_main and is_at_verb:
                self.is_negated = not self.is_negated
            else:
                self.is_excluding = True
        elif _is_ending(tokens, index) and _ends_its_subject(tokens, index):
            self._exclude_all()
        else:
            self.is_excluding = _excludes(tokens, index, self.is_excluding)
        if token.lower in _GOVERNING and self.role != SUBJECT:
            self.role = PURPOSE if _opens_infinitive(tokens, index) else token.lower
        elif self.role == VERB and (token.lower in grammar.ARTICLES or token.word.can_be_verb):
            self.role = OBJECT


def _opens_infinitive(tokens: list[Token], index: int) -> bool:
    verb = token_at(tokens, index + 1)
    return (
        tokens[index].lower == "to"
        and verb.word.is_mostly_verb
        and verb.text == verb.word.lemma
        and token_at(tokens, index + 2).follows_space
    )


def _is_label_number(token: Token) -> bool:
    return token.follows_space and (token.text[0].isdigit() or (len(token.text) == 1 and token.text.isupper()))


def _is_name(token: Token) -> bool:
    word = token.word
    if not word.is_ordinary:
        is_compound = "-" in token.text and token.text.islower() and not is_identifier(token.text)
        return token.lower not in relations.MEANINGS and (not is_compound or is_noun_compound(token.text))
    return token.text != token.lower and (not token.opens_sentence or (word.is_name and not word.is_common))


def _switch_state(tokens: list[Token], index: int) -> str:
    """ "Turned off" and "is off" mean disabled."""
    state = relations.SWITCH_STATES.get(tokens[index].lower)
    if not state:
        return ""
    previous, following = token_at(tokens, index - 1), token_at(tokens, index + 1)
    is_final = not following.follows_space or following.lower in ("by", "now", "for", "in")
    return state if previous.word.lemma == "turn" or (is_final and previous.lower in grammar.BE) else ""


def _is_ending(tokens: list[Token], index: int) -> bool:
    token = tokens[index]
    return (token.word.lemma in relations.ENDING_VERBS or token.lower == "gone") and tells_change(tokens, index)


def _ends_its_subject(tokens: list[Token], index: int) -> bool:
    """As in "the importer was retired" and "the contract ended"."""
    is_passive = token_at(tokens, index - 1).lower in grammar.BE and tokens[index].word.form != "ing"
    return is_passive or index == len(tokens) - 1


def _excludes(tokens: list[Token], index: int, is_excluding: bool) -> bool:
    token, previous = tokens[index], token_at(tokens, index - 1)
    if (previous.lower, token.lower) in relations.EXCLUDING_PAIRS or _is_ending(tokens, index):
        return True
    if token.lower in ("from", "off") or (previous.lower, token.lower) == ("out", "of"):
        is_after_change = any(tells_change(tokens, at) for at in range(max(0, index - 6), index))
        return is_after_change or previous.lower in ("up", "down", "went", "over")
    if previous.word.lemma in relations.LIGHT_VERBS:  # "Stopped going to the gym".
        return is_excluding
    return is_excluding and token.lower not in _GOVERNING and token.lower != "and"

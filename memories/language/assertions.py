"""Cut a statement into assertions, each with one subject and its terms."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from memories.language.clauses import Clause, find_clauses, is_ongoing, is_past, marked_words
from memories.language.english import grammar, relations
from memories.language.roles import NAME, SUBJECT, Term, read_terms, tells_change
from memories.language.tokens import Token, find_sentences, tokenize

# Aligning costs the square of the length, so reading stops a little past the size of any real statement.
CHARACTERS_READ = 700
MOST_ASSERTIONS = 20
MOST_TERMS = 40

_SPEAKER = grammar.words("i my we our")
_POINTING = grammar.words("it that this these those they you he she")
_REFERRING = grammar.words("it they he she which")


@dataclass(slots=True, eq=False)
class Assertion:
    terms: list[Term]
    words: list[str]
    is_negated: bool
    reports_change: bool
    is_event: bool
    is_ongoing: bool  # "Is looking into".
    is_about_speaker: bool
    is_doubtful: bool  # A question, a wish, a guess, or a remark about nothing that it names.

    @property
    def subject(self) -> list[Term]:
        return [term for term in self.terms if term.role == SUBJECT]


def read_assertions(text: str) -> list[Assertion]:
    return _read(text[: CHARACTERS_READ + 1])


@lru_cache(maxsize=512)  # A new note is soon read again, as a neighbour of the next ones.
def _read(text: str) -> list[Assertion]:
    assertions: list[Assertion] = []
    follows_change = False
    sentences = find_sentences(text[:CHARACTERS_READ])
    # Half a sentence may say the opposite of the whole.
    for sentence in sentences[:-1] if len(text) > CHARACTERS_READ else sentences:
        tokens = tokenize(sentence)
        clauses = find_clauses(tokens)
        is_change = _reports_change(tokens, marked_words(clauses))
        for group in _by_subject(clauses):
            subject = assertions[-1].subject if assertions and group[0].first.lower in _REFERRING else []
            assertions.append(_assertion(group, subject, is_change or follows_change, sentence.endswith("?")))
        # "Timetable update." speaks for the next sentence.
        follows_change = is_change and len(tokens) <= 4
    return [assertion for assertion in assertions if assertion.terms][:MOST_ASSERTIONS]


def _reports_change(tokens: list[Token], words: list[str]) -> bool:
    return relations.CHANGE.occur_in(words) or any(
        tells_change(tokens, at) for at, token in enumerate(tokens) if token.word.can_be_verb
    )


def _by_subject(clauses: list[Clause]) -> Iterator[list[Clause]]:
    """A clause with a verb of its own starts a group; fragments and conditions stay with their neighbour."""
    group: list[Clause] = []
    is_complete = False
    for clause in clauses:
        if not clause.tokens:
            continue
        is_main = clause.verb is not None and not clause.is_condition
        if is_main and is_complete and (clause.verb or clause.is_order):
            yield group
            group = []
        group.append(clause)
        is_complete = is_complete or is_main
    if group:
        yield group


def _is_remark(main: Clause, subject: list[Term], terms: list[Term]) -> bool:
    """As in "that is great" and "lovely photo"."""
    if any(term.is_quantity for term in terms):
        return False
    if main.verb is None:
        return (len(terms) < 3 and not any(term.kind == NAME for term in terms[1:])) or relations.OPINION.occur_in(
            main.words
        )
    is_pointing = main.first.lower in _POINTING and main.verb == 1 and not subject
    return (is_pointing and not relations.RULE_FOR_ANYONE.occur_in(main.words)) or relations.OPINION.occur_in(
        main.words
    )


def _assertion(clauses: list[Clause], subject: list[Term], is_change: bool, is_question: bool) -> Assertion:
    main = next((clause for clause in clauses if clause.verb is not None and not clause.is_condition), clauses[0])
    terms, is_negated = read_terms(clauses, main)
    words = marked_words(clauses)
    return Assertion(
        [*subject, *terms][:MOST_TERMS],
        words,
        is_negated,
        reports_change=is_change,
        is_event=is_past(main) and not is_change,
        is_ongoing=is_ongoing(main) and not is_change,
        is_about_speaker=main.first.lower in _SPEAKER,
        is_doubtful=is_question
        or len(subject + terms) > MOST_TERMS
        or _is_remark(main, subject, terms)
        or relations.DOUBT.occur_in(words),
    )

"""Cut a statement into assertions, each with one subject and its terms."""

from collections.abc import Iterator
from dataclasses import dataclass

from memories.language.clauses import Clause, find_clauses, is_past, marked_words
from memories.language.english import grammar, relations
from memories.language.roles import SUBJECT, Term, read_terms, tells_change
from memories.language.tokens import Token, find_sentences, tokenize

# No statement is longer, and the cost of aligning two grows with the square of their length.
CHARACTERS_READ = 700

_SPEAKER = grammar.words("i my we our")
_REFERRING = grammar.words("it they he she which")


@dataclass(frozen=True, slots=True)
class Assertion:
    terms: list[Term]
    words: list[str]
    is_negated: bool
    reports_change: bool
    is_event: bool
    is_about_speaker: bool
    is_doubtful: bool  # A question, a wish or a guess.

    @property
    def subject(self) -> list[Term]:
        return [term for term in self.terms if term.role == SUBJECT]


def read_assertions(text: str) -> list[Assertion]:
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
    return [assertion for assertion in assertions if assertion.terms]


def _reports_change(tokens: list[Token], words: list[str]) -> bool:
    return relations.CHANGE.occur_in([*words, "^"]) or any(tells_change(tokens, at) for at in range(len(tokens)))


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


def _assertion(clauses: list[Clause], subject: list[Term], is_change: bool, is_question: bool) -> Assertion:
    main = next((clause for clause in clauses if clause.verb is not None and not clause.is_condition), clauses[0])
    terms, is_negated = read_terms(clauses, main)
    words = [*marked_words(clauses), "^"]
    return Assertion(
        [*subject, *terms],
        words,
        is_negated,
        reports_change=is_change,
        is_event=is_past(main) and not is_change,
        is_about_speaker=main.first.lower in _SPEAKER,
        is_doubtful=is_question or relations.DOUBT.occur_in(words),
    )

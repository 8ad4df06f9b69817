"""Recall@5 on short engineering notes, and whether a question with no answer gets nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from benchmarks.client import Client
from benchmarks.core import chosen_core
from benchmarks.datasets import Notes, Question, load_notes, recall_at
from benchmarks.options import parser_for
from benchmarks.report import Measure, Report, Table


@dataclass(frozen=True)
class Outcome:
    question: Question
    facts: list[str]  # the ids of the facts returned, best first


def ask_all(client: Client, notes: Notes) -> list[Outcome]:
    made = client.remember_all(list(notes.facts.values()))
    fact_of = {memory: fact for fact, memories in zip(notes.facts, made, strict=True) for memory in memories}
    return [
        Outcome(question, [fact_of[result["id"]] for result in client.recall(question.text)])
        for question in notes.questions + notes.unanswerable
    ]


def mean_recall(outcomes: Sequence[Outcome]) -> float:
    return fmean(recall_at(5, outcome.facts, outcome.question.evidence) for outcome in outcomes)


def share_empty(outcomes: Sequence[Outcome]) -> float:
    return fmean(not outcome.facts for outcome in outcomes)


def report(outcomes: list[Outcome]) -> Report:
    kinds: dict[str, list[Outcome]] = {}
    for outcome in outcomes:
        kinds.setdefault(outcome.question.kind, []).append(outcome)
    rows = [
        (kind, len(group), mean_recall(group) if group[0].question.evidence else "no answer", share_empty(group))
        for kind, group in kinds.items()
    ]
    answerable = [outcome for outcome in outcomes if outcome.question.evidence]
    one_hop = [outcome for outcome in answerable if outcome.question.kind != "two_hop"]
    on_topic = [o for o in outcomes if not o.question.evidence and o.question.kind != "off_topic"]
    measures = [
        Measure("Recall@5, all answerable questions", mean_recall(answerable), at_least=0.92),
        Measure("Recall@5, without two-hop", mean_recall(one_hop)),
        Measure("Recall@5, two-hop", mean_recall(kinds["two_hop"]), at_least=0.80),
        Measure("Off-topic queries that got nothing, share", share_empty(kinds["off_topic"]), at_least=0.90),
        Measure("Other unanswerable queries that got nothing, share", share_empty(on_topic)),
        Measure("Answerable questions that wrongly got nothing, share", share_empty(answerable)),
    ]
    return Report("Engineering notes", measures, [Table(("Kind", "Count", "Recall@5", "Got nothing"), rows)])


def main() -> None:
    options = parser_for(__doc__, "notes").parse_args()
    with chosen_core() as core:
        outcomes = ask_all(core.add_user("engineer"), load_notes(options.notes))
    report(outcomes).publish(options.json)


if __name__ == "__main__":
    main()

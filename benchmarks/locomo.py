"""Recall@k and latency on LoCoMo, through the HTTP API, with one user for each conversation."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from benchmarks.client import Client, Json
from benchmarks.core import chosen_core
from benchmarks.datasets import CATEGORIES, Conversation, Question, as_bursts, load_locomo, recall_at, sample
from benchmarks.options import add_sampling, parser_for
from benchmarks.report import Cell, Measure, Report, Table, progress
from benchmarks.timing import Timed, percentile, timed
from benchmarks.transcripts import message_ids, record

DEPTHS = (5, 10, 20)


@dataclass(frozen=True)
class Outcome:
    question: Question
    held_out: bool
    call: Timed[list[Json]]
    recall: dict[int, float]  # by depth


def ask_all(client: Client, conversation: Conversation) -> list[Outcome]:
    """Time and recall@5 and @10 come from calls with default settings; recall@20 needs a second, longer list."""
    calls = [timed(client.recall)(question.text) for question in conversation.questions]
    outcomes = []
    for question, call in zip(conversation.questions, calls, strict=True):
        lists = {5: call.result, 10: call.result, 20: client.recall(question.text, limit=20)}
        recall = {k: recall_at(k, message_ids(lists[k]), question.evidence) for k in DEPTHS}
        outcomes.append(Outcome(question, conversation.held_out, call, recall))
    return outcomes


def mean_recall(k: int, outcomes: Sequence[Outcome]) -> float:
    return fmean(outcome.recall[k] for outcome in outcomes)


def breakdown(outcomes: list[Outcome]) -> Table:
    groups = {
        "First five (fitted)": [outcome for outcome in outcomes if not outcome.held_out],
        "Last five (held out)": [outcome for outcome in outcomes if outcome.held_out],
        "All": outcomes,
        **{f"All, {kind}": [o for o in outcomes if o.question.kind == kind] for kind in CATEGORIES.values()},
    }
    rows: list[list[Cell]] = [
        [name, len(group), *(mean_recall(k, group) for k in DEPTHS)] for name, group in groups.items() if group
    ]
    return Table(("Questions", "Count", *(f"Recall@{k}" for k in DEPTHS)), rows)


def measures(outcomes: list[Outcome], messages_a_second: float) -> list[Measure]:
    held_out = [outcome for outcome in outcomes if outcome.held_out]
    calls = [outcome.call for outcome in outcomes]
    return [
        *([Measure("Recall@10, held out", mean_recall(10, held_out), at_least=0.85)] if held_out else []),
        Measure("Recall@10, all", mean_recall(10, outcomes), at_least=0.62),
        Measure("Questions that got nothing, share", fmean(not call.result for call in calls)),
        Measure("Recall p50, ms", percentile(50, calls)),
        Measure("Recall p95, ms", percentile(95, calls)),
        Measure("Messages made recallable a second", messages_a_second),
    ]


def main() -> None:
    parser = parser_for(__doc__, "locomo")
    add_sampling(parser)
    parser.add_argument("--context-per", choices=("session", "conversation"), default="session", help="context size")
    parser.add_argument("--bursts", action="store_true", help="send each sentence as a message with its own time")
    options = parser.parse_args()
    conversations = sample(load_locomo(options.locomo), options.conversations, options.every)
    if options.bursts:
        conversations = [replace(talk, messages=tuple(as_bursts(talk.messages))) for talk in conversations]
    count = sum(len(conversation.messages) for conversation in conversations)

    with chosen_core() as core:
        users = [(core.add_user(conversation.name), conversation) for conversation in conversations]
        progress(f"Loading {count:,} messages")
        start = time.perf_counter()
        for client, conversation in users:
            record(client, conversation.messages, context_per_session=options.context_per == "session")
        rate = count / (time.perf_counter() - start)
        progress("Asking")
        outcomes = [outcome for client, conversation in users for outcome in ask_all(client, conversation)]

    title = f"LoCoMo: {count:,} {'bursts' if options.bursts else 'messages'}, a context per {options.context_per}"
    Report(title, measures(outcomes, rate), [breakdown(outcomes)]).publish(options.json)


if __name__ == "__main__":
    main()

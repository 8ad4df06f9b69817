"""A simulated year of skewed use: what rises, what leaves the brief, and what that costs rarely asked questions."""

import random
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from statistics import fmean

import time_machine

from benchmarks.client import Client
from benchmarks.core import temporary_core
from benchmarks.datasets import Question, load_locomo, load_notes, recall_at
from benchmarks.inside import database_of
from benchmarks.options import parser_for
from benchmarks.report import Measure, Report

WEEKS = 52
RECALLS_A_WEEK = 20
# Every fifth question is a favourite, asked by Zipf's law. The others are never asked during the year.
FAVOURITE_EVERY = 5


def keep_all(client: Client, conversation: list[dict[str, str]], facts: dict[str, str]) -> dict[str, str]:
    """Returns the data set's id of each memory."""
    made = client.remember_all(list(facts.values()))
    client.wait_until_ready([client.post("conversations", context="talk", messages=conversation)])
    refs = {memory["id"]: ref for memory in client.memories() for ref in memory["provenance"]["refs"]}
    return refs | {memory: fact for fact, memories in zip(facts, made, strict=True) for memory in memories}


def recall_at_ten(client: Client, questions: Sequence[Question], ids: dict[str, str]) -> float:
    found = ([ids[hit["id"]] for hit in client.recall(question.text, browsing=True)] for question in questions)
    return fmean(recall_at(10, hits, question.evidence) for hits, question in zip(found, questions, strict=True))


def live_a_year(client: Client, favourites: Sequence[Question]) -> None:
    """In this process, whose clock can be moved."""
    from accounts.tokens import authenticated
    from actions.recall import recall
    from memories.tasks import apply_uses, let_fade

    choose, start = random.Random(0).choices, datetime.now(UTC)
    weights = [1 / rank for rank in range(1, len(favourites) + 1)]
    for week in range(WEEKS):
        for n, question in enumerate(choose(favourites, weights, k=RECALLS_A_WEEK)):
            with (
                time_machine.travel(start + timedelta(weeks=week + n / RECALLS_A_WEEK)),
                authenticated(client.token) as actor,
            ):
                recall(actor, query=question.text)
        with time_machine.travel(start + timedelta(weeks=week + 1)):
            apply_uses()
            let_fade()


def in_brief(client: Client) -> set[str]:
    brief = client.post("brief", budget_tokens=100_000, browsing=True)
    return {memory["id"] for section in ("directives", "constraints", "knowledge") for memory in brief[section]}


def main() -> None:
    options = parser_for(__doc__, "locomo", "notes").parse_args()
    talk, notes = load_locomo(options.locomo)[-1], load_notes(options.notes)
    questions = [*talk.questions, *notes.questions]
    favourites = random.Random(0).sample(questions[::FAVOURITE_EVERY], len(questions[::FAVOURITE_EVERY]))
    rare = [question for question in questions if question not in favourites]
    messages = [{"id": m.id, "speaker": m.speaker, "text": m.text, "at": m.at.isoformat()} for m in talk.messages]
    with temporary_core() as core:
        client = core.add_user("owner")
        ids = keep_all(client, messages, notes.facts)
        born = {memory["id"]: memory["importance"] for memory in client.memories()}
        before, briefed = recall_at_ten(client, rare, ids), in_brief(client)
        with database_of(core):
            live_a_year(client, favourites)
        after, still_briefed = recall_at_ten(client, rare, ids), in_brief(client)
        memories = list(client.memories())
    often = {evidence for question in favourites[:5] for evidence in question.evidence}
    dormant = {memory["id"] for memory in memories if memory["status"] == "dormant"}
    rise = fmean(m["importance"] - born[m["id"]] for m in memories if ids[m["id"]] in often)
    measures = [
        Measure("Rise in importance of the five favourites' answers", rise, at_least=0.05),
        Measure("Memories gone dormant, share", len(dormant) / len(memories)),
        Measure("Memories in the brief, before", len(briefed)),
        Measure("Memories in the brief, after", len(still_briefed)),
        Measure("Dormant memories in the brief", len(dormant & still_briefed), at_most=0),
        Measure(f"Recall@10 of the {len(rare)} other questions, before", before),
        Measure("The same, after", after),
        Measure("Drop", before - after, at_most=0.01),
    ]
    Report("A year of use", measures).publish(options.json)


if __name__ == "__main__":
    main()

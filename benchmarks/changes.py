"""Whether changed facts are noticed and ranked first, and whether observed chat is filtered, through the API."""

import json
from statistics import fmean

from benchmarks.client import Client, Json
from benchmarks.core import chosen_core
from benchmarks.options import parser_for
from benchmarks.report import Measure, Report


def told_in_turn(client: Client, pairs: list[tuple[str, str]]) -> list[tuple[str, str, bool]]:
    """Keep all first halves and then each second. Returns both ids, and whether the second named the first."""
    firsts = [made[0] for made in client.remember_all([first for first, _ in pairs])]
    replies = [client.post("remember", note=second) for _, second in pairs]
    return [
        (first, reply["memories"][0]["id"], first in [conflict["id"] for conflict in reply["conflicts"]])
        for first, reply in zip(firsts, replies, strict=True)
    ]


def newer_is_first(client: Client, query: str, newer: str) -> bool:
    return [hit["id"] for hit in client.recall(query, limit=5)][:1] == [newer]


def is_kept(client: Client, number: int, message: Json) -> bool:
    context = f"chat-{number}"
    client.post("observe", context=context, messages=[{"role": "user", "text": message["text"]}])
    return any(item["memories"] for item in client.post("reflect", context=context)["items"])


def main() -> None:
    options = parser_for(__doc__, "notes").parse_args()
    data = json.loads(options.notes.read_bytes())
    with chosen_core() as core:
        engineer, chatter = core.add_user("engineer"), core.add_user("chatter")
        engineer.remember_all([fact["text"] for fact in data["facts"]])
        compatible = told_in_turn(engineer, [(pair["a"], pair["b"]) for pair in data["compatible"]])
        changed = told_in_turn(engineer, [(pair["old"], pair["new"]) for pair in data["updates"]])
        first = [newer_is_first(engineer, p["query"], ids[1]) for p, ids in zip(data["updates"], changed, strict=True)]
        kept = [(message["keep"], is_kept(chatter, n, message)) for n, message in enumerate(data["chatter"])]
    measures = [
        Measure("Changes caught, share", fmean(raised for *_, raised in changed), at_least=0.80),
        Measure("False alarms on compatible pairs, share", fmean(raised for *_, raised in compatible), at_most=0.10),
        Measure("Newer fact first, share", fmean(first), at_least=0.90),
        Measure("Lasting messages kept, share", fmean(was for lasting, was in kept if lasting), at_least=0.80),
        Measure("Other messages kept, share", fmean(was for lasting, was in kept if not lasting), at_most=0.05),
    ]
    Report("Changes and chatter", measures).publish(options.json)


if __name__ == "__main__":
    main()

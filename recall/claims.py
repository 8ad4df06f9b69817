"""Checking a claim against what the caller may read."""

from accounts.actor import Actor
from memories.language.verification import Verdict, judge_claim
from recall.search import search
from sharing.readable import readable

CONSIDERED = 10


def check_claim(actor: Actor, claim: str) -> tuple[Verdict, list[int]]:
    """The verdict and the serials of its evidence. Where memories disagree, the newest decides and all are given."""
    serials = [hit.serial for hit in search(actor, claim, limit=CONSIDERED).hits]
    # An assistant's statement is no evidence: it may be the very claim, said before.
    witnesses = readable(actor).memories.filter(serial__in=serials, by_assistant=False)
    rows = list(witnesses.order_by("-stated_at", "-serial").values_list("serial", "text", "disputed_by"))
    # One that was stated again is the newer of a conflict, though it keeps its first date.
    present = {serial for serial, _, _ in rows}
    rows.sort(key=lambda row: not present.isdisjoint(row[2]))
    judged = [(judge_claim(claim, text), serial) for serial, text, _ in rows]
    telling = [(verdict, serial) for verdict, serial in judged if verdict != "unknown"]
    return telling[0][0] if telling else "unknown", [serial for _, serial in telling]

"""Nominations about statements that are alike: duplicates, hidden conflicts, and principles to promote."""

from collections import defaultdict
from collections.abc import Iterator

from memories.language.contradiction import compare
from memories.language.statements import fingerprint
from memories.language.verification import judge_claim
from memories.models import Channel, Exposure, Memory
from suggestions import conflicts
from suggestions.checkup.likeness import alike_pairs, vectors_of
from suggestions.checkup.store import Row, Store
from suggestions.models import Item

SAME_FROM = 0.85
# Reading pairs is most of a checkup's time, so it reads one for each statement, the likest first, and at least these.
FEWEST_PAIRS = 1000


def nominate_pairs(store: Store) -> Iterator[Item]:
    statements = [row for row in store.rows if row.is_statement]
    if len(statements) < 2:
        return
    principles: dict[int, dict[int, Row]] = defaultdict(dict)
    principle_of: dict[int, int] = {}
    most = max(len(statements), FEWEST_PAIRS)
    for earlier, later, similarity in alike_pairs(vectors_of([row.serial for row in statements]))[:most]:
        older, newer = sorted((statements[earlier], statements[later]), key=lambda row: row.stated_at)
        if older.channel == newer.channel == Channel.ARTIFACT:
            continue  # Documents are their authors' to put right.
        if similarity >= SAME_FROM and (same := _fuller_first(older, newer)):
            if older.project == newer.project:
                yield from _duplicate(*same)
            else:
                group = principle_of.get(older.serial) or principle_of.get(newer.serial) or older.serial
                principle_of |= dict.fromkeys((older.serial, newer.serial), group)
                principles[group] |= {row.serial: row for row in same}
        elif _bear_on_each_other(older, newer) and compare(older.text, newer.text) == "conflict":
            yield Item(action=conflicts.ACTION, about=[older.serial, newer.serial])
    for repeated in principles.values():
        yield from _promotion(list(repeated.values()))


def _fuller_first(older: Row, newer: Row) -> tuple[Row, Row] | None:
    """If one says all that the other does. A differing number, name or negation rules that out."""
    if fingerprint(older.text) == fingerprint(newer.text):
        same_event = older.type != Memory.Type.EPISODIC or older.stated_at.date() == newer.stated_at.date()
        return (older, newer) if same_event else None
    for fuller, other in ((older, newer), (newer, older)):
        if set(other.entities) <= set(fuller.entities) and judge_claim(other.text, fuller.text) == "supported":
            return fuller, other
    return None


def _bear_on_each_other(older: Row, newer: Row) -> bool:
    return older.stated_at != newer.stated_at and (
        older.project == newer.project or None in (older.project, newer.project)
    )


def _duplicate(fuller: Row, other: Row) -> Iterator[Item]:
    if len({(row.exposure, row.exposure != Exposure.PRIVATE and row.context) for row in (fuller, other)}) > 1:
        return
    if Channel.ARTIFACT not in (fuller.channel, other.channel) and other.commitment != Memory.Commitment.LOCKED:
        yield Item(action="merge", about=[fuller.serial, other.serial])


def _promotion(rows: list[Row]) -> Iterator[Item]:
    notes = [row for row in rows if row.channel != Channel.ARTIFACT and row.type != Memory.Type.EPISODIC]
    already_home = any(row.project is None or row.promoted for row in rows)
    if len({row.project for row in notes}) > 1 and not already_home:
        yield Item(action="promote", about=[row.serial for row in notes])

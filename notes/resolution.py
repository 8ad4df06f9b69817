"""From layers to the guidance that holds, and its text in a brief."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from accounts.sql import fetch
from notes.models import Layer, Purpose, Scope
from notes.reading import Reading, Wording, in_use
from notes.rights import Rights

_PREAMBLE = "## Team notes\nReviewed guidance, layer by layer. Where two conflict, the later wins."


@dataclass(frozen=True)
class Resolved:
    reading: Reading
    wording: Wording
    scope: Scope
    overridden_by: Scope | None

    @property
    def text(self) -> str:
        return f"#### {self.wording.title} ({self.wording.purpose})\n{self.wording.body}"


def any_notes() -> bool:
    return bool(fetch("SELECT FROM notes_note WHERE NOT archived LIMIT 1"))


def resolve(rights: Rights, layers: Sequence[Scope]) -> list[Resolved]:
    """Every note of these layers in reading order, the overridden ones included."""
    position = {scope.id: index for index, scope in enumerate(layers)}
    used = sorted(in_use(rights, layers), key=lambda pair: position[pair[0].note.scope_id])
    last = {wording.key: reading for reading, wording in used}
    return [
        Resolved(
            reading, wording, reading.note.scope, None if last[wording.key] is reading else last[wording.key].note.scope
        )
        for reading, wording in used
    ]


def resolve_for_run(rights: Rights, layers: Sequence[Scope]) -> list[Resolved]:
    return resolve(replace(rights, lent=frozenset(scope.id for scope in layers)), layers)


def fit(notes: Sequence[Resolved], afford: Callable[[str], bool]) -> list[Resolved]:
    """Those that hold and can be paid for, in reading order. Constraints are paid for first, then later layers."""
    holding = [note for note in notes if not note.overridden_by]
    paid: set[int] = set()
    headed: set[str] = set()

    def urgency(index: int) -> tuple[bool, int]:
        return holding[index].wording.purpose != Purpose.CONSTRAINT, -Layer.values.index(holding[index].scope.kind)

    for index in sorted(range(len(holding)), key=urgency):
        headings = [line for line in (_PREAMBLE, _heading(holding[index].scope)) if line not in headed]
        if afford("\n".join([*headings, holding[index].text, ""])):
            paid.add(index)
            headed.update(headings)
    return [holding[index] for index in sorted(paid)]


def as_text(notes: Sequence[Resolved]) -> str:
    lines = [_PREAMBLE] if notes else []
    for heading, of_layer in groupby(notes, key=lambda note: _heading(note.scope)):
        lines += [heading, *(note.text for note in of_layer)]
    return "\n".join(lines)


def _heading(scope: Scope) -> str:
    return "### Organization" if scope.kind == Layer.ORGANIZATION else f"### {scope.kind.title()}: {scope.name}"

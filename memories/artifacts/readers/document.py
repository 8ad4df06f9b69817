"""What every reader gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

MAX_CHARACTERS = 10_000_000


class Unreadable(Exception):
    """Why a file cannot be read, in words for its owner. Trying again would not help."""


@dataclass(frozen=True)
class Block:
    text: str
    kind: Literal["paragraph", "heading", "item", "row", "code"] = "paragraph"
    page: int | None = None


@dataclass
class Document:
    """A whole file, or some pages of one."""

    blocks: list[Block] = field(default_factory=list)
    title: str = ""
    pages: int = 0
    pages_without_text: int = 0
    next_page: int | None = None


def refuse_longer(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise Unreadable(f"This holds more than {MAX_CHARACTERS:,} characters of text. Split it into several files.")


def one_line(text: str) -> str:
    return " ".join(text.split())


def table_rows(rows: Sequence[Sequence[str]], *, has_header: bool) -> list[Block]:
    """A row is recalled alone, so each cell takes its column's name along."""
    names, body = ([name[:60] for name in rows[0]], rows[1:]) if has_header and len(rows) > 1 else ([], rows)
    blocks = []
    for row in body:
        labels = names if len(names) == len(row) else [""] * len(row)
        cells = [f"{label}: {cell}" if label else cell for label, cell in zip(labels, row, strict=True) if cell]
        blocks.append(Block("; ".join(cells), "row"))
    return blocks

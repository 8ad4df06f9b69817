"""From a document's blocks to pieces that can be recalled alone."""

from collections.abc import Iterator
from dataclasses import dataclass
from unicodedata import normalize

from memories.artifacts.readers.document import Block, Document
from memories.language.passages import find_passages
from memories.language.statements import LONGEST_STATEMENT, split_statements

# A piece shorter than this leans on its heading: "Port 5432" under "Staging".
_STANDS_ALONE = 80
_LONGEST_LEAD = 200


@dataclass(frozen=True)
class Piece:
    quote: str
    # The heading, or the line that opens a list, where the quote needs it.
    lead: str
    heading: str
    page: int | None


def cut(document: Document) -> Iterator[Piece]:
    heading = opening = opened = ""
    blocks = [block for block in document.blocks if any(map(str.isalnum, block.text))]
    is_outline = all(block.kind == "heading" for block in blocks)
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if block.kind == "heading" and not is_outline:
            heading, opening = block.text[:_LONGEST_LEAD], ""
        elif following and _opens(block, following):
            opening, opened = block.text, following.kind
        else:
            opening = opening if block.kind == opened else ""
            for statement in split_statements(block.text):
                section = "" if _folded(heading) == _folded(document.title) else heading
                yield Piece(statement.text, opening or _lead(section, statement.text), heading, block.page)


def sentences_of(text: str) -> list[str]:
    return [text[found.start : found.end] for found in find_passages(text, 0, len(text), LONGEST_STATEMENT)]


def _opens(block: Block, following: Block) -> bool:
    """As "Never deploy on:" opens a list of days."""
    is_lead_in = block.kind == "paragraph" and block.text.endswith((":", "：")) and len(block.text) <= _LONGEST_LEAD
    return is_lead_in and following.kind in ("item", "row", "code")


def _folded(text: str) -> str:
    return normalize("NFC", text[:LONGEST_STATEMENT]).casefold()


def _lead(heading: str, text: str) -> str:
    if not heading or len(text) >= _STANDS_ALONE or _folded(heading) in _folded(text):
        return ""
    return heading if heading.endswith((":", "?", ".", "!")) else f"{heading}:"

"""Find the headings, paragraphs, list items, code blocks and sentences of a text."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import chain
from typing import Literal, NamedTuple

from memories.language.english.naming import ABBREVIATIONS

Opening = Literal["heading", "paragraph", "item", "code", "sentence"]

_LINE = re.compile(r"^.*$", re.MULTILINE)
_FENCE = re.compile(r"\s*(`{3,}+(?!.*`)|~{3,})")
_HEADING = re.compile(r" {0,3}#{1,6}\s")
_ITEM = re.compile(r"\s*(?:[-*+•]\s|\d{1,3}[.)]\s|\|)")
_SENTENCE_END = re.compile(r"""(?<![.!?…])[.!?…।؟]++["'”’)\]*]*+(?=\s)|[。！？]++[」』”）]*+""")
_WEAKER_BREAKS = ("\n", "; ", "；", ", ", "，", "、", " ", "\t")


class Passage(NamedTuple):
    start: int
    end: int
    opens: Opening


def find_passages(text: str, start: int, end: int, longest: int) -> Iterator[Passage]:
    """Passages of at most `longest` characters that leave out nothing but white space."""
    for block in _blocks(text, start, end):
        opens = block.opens
        is_prose = opens in ("paragraph", "item")
        for span in _sentences(text, block) if is_prose else [(block.start, block.end)]:
            for piece in _cut_to_fit(text, *span, longest):
                yield Passage(*piece, opens)
                opens = "sentence"


def trim(text: str, start: int, end: int) -> tuple[int, int]:
    while start < end and _is_blank(text[start]):
        start += 1
    while start < end and _is_blank(text[end - 1]):
        end -= 1
    return start, end


def _is_blank(character: str) -> bool:
    return character.isspace() or character == "\ufeff"


def _blocks(text: str, start: int, end: int) -> list[Passage]:
    blocks: list[Passage] = []
    fence, is_open = "", False
    for match in _LINE.finditer(text[start:end]):
        line, line_end = match[0], start + match.end()
        opens: Opening | None = None
        if fence:
            fence = "" if line.strip().startswith(fence) else fence
        elif not line.strip():
            is_open = False
            continue
        elif opening_fence := _FENCE.match(line):
            fence, opens = opening_fence[1], "code"
        elif _HEADING.match(line):
            opens = "heading"
        elif _ITEM.match(line):
            opens = "item"
        elif not is_open:
            opens = "paragraph"
        blocks.append(Passage(start + match.start(), line_end, opens) if opens else blocks.pop()._replace(end=line_end))
        is_open = blocks[-1].opens in ("paragraph", "item")
    return blocks


def _sentences(text: str, block: Passage) -> Iterator[tuple[int, int]]:
    start = block.start
    for stop in _SENTENCE_END.finditer(text, block.start, block.end):
        words = text[max(start, stop.start() - 12) : stop.start()].lower().split()
        last = words[-1].lstrip("(") if words else ""
        is_list_number = last.isdigit() and len(words) == 1
        if stop[0] != "." or not (last in ABBREVIATIONS or (len(last) == 1 and last.isalpha()) or is_list_number):
            yield start, stop.end()
            start = stop.end()
    yield start, block.end


def _cut_to_fit(text: str, start: int, end: int, longest: int) -> Iterator[tuple[int, int]]:
    start, end = trim(text, start, end)
    while end - start > longest:
        # Halves, so that what is left at the end is no scrap.
        cut = _best_cut(text, start + longest // 4, start + longest // 2)
        yield trim(text, start, cut)
        start, end = trim(text, cut, end)
    if start < end:
        yield start, end


def _best_cut(text: str, earliest: int, latest: int) -> int:
    for mark in _WEAKER_BREAKS:
        if (found := text.rfind(mark, earliest, latest)) >= 0:
            return found + len(mark)
    width = latest - earliest
    # A long word, such as an address, stays whole if it can.
    for cut in chain(range(latest, latest + 2 * width), range(earliest, earliest - width, -1)):
        if text[cut].isspace():
            return cut
    return next((cut for cut in range(latest, earliest, -1) if unicodedata.category(text[cut])[0] != "M"), latest)

"""Texts as the model gets them: numbered from 1, a few at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

# With instructions and reply, a window fits a context of 8,192 tokens in any script.
CHARACTERS_PER_WINDOW = 2400
EXCERPTS_PER_WINDOW = 12


@dataclass(frozen=True)
class Excerpt:
    text: str
    speaker: str = ""


def numbered(excerpts: Sequence[Excerpt]) -> list[dict[str, object]]:
    return [
        {"number": number, **({"speaker": excerpt.speaker} if excerpt.speaker else {}), "text": excerpt.text}
        for number, excerpt in enumerate(excerpts, start=1)
    ]


def windows(excerpts: Sequence[Excerpt]) -> Iterator[range]:
    start, size = 0, 0
    for index, excerpt in enumerate(excerpts):
        size += len(excerpt.text)
        if index > start and (size > CHARACTERS_PER_WINDOW or index - start == EXCERPTS_PER_WINDOW):
            yield range(start, index)
            start, size = index, len(excerpt.text)
    if excerpts:
        yield range(start, len(excerpts))

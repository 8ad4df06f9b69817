"""Splitting a recap into one statement per topic."""

import re

from memories.language.terms import find_terms

_HEADING = re.compile(r"#{1,6} +(.{1,80}?):?|\*\*(.{1,80}?):?\*\*:?|([^.!?]{1,60}):")
_BULLET = re.compile(r"( {0,40})(?:[-*+•]|\d{1,3}[.)]) +(?:\[[ xX]\] +)?")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+(?=\S)|(?<=[。！？])(?=\S)")
_LEANS_BACK = re.compile(
    r"(?:it|its|this|that|these|those|they|their|he|she|so|then|but|because|otherwise|there)\b", re.I
)
# These say what kind of point follows, which the point itself shows.
_GENERIC = frozenset(find_terms("recap summary decisions facts notes learnings lessons findings outcomes session key"))


def split_topics(recap: str) -> list[str]:
    """Each list item is a topic, and so is each run of sentences that stay on one subject."""
    return [
        f"{heading}: {topic}" if heading else topic
        for heading, block, is_item in _blocks(recap)
        for topic in ([block] if is_item else _runs(block))
    ] or [recap.strip()]


def _blocks(recap: str) -> list[tuple[str, str, bool]]:
    blocks: list[tuple[str, list[str], bool]] = []
    heading, is_open, fenced, indent = "", False, False, 0
    for line in recap.lstrip("\ufeff").splitlines():
        words = line.strip()
        bullet, titled = _BULLET.match(line), _HEADING.fullmatch(words)
        if fenced or words.startswith("```"):
            fenced ^= words.startswith("```")
            blocks = blocks or [(heading, [], True)]
            blocks[-1] = (blocks[-1][0], [*blocks[-1][1], line], True)
        elif bullet and not (is_open and blocks[-1][2] and len(bullet[1]) > indent):
            blocks.append((heading, [line[bullet.end() :]], True))
            is_open, indent = True, len(bullet[1])
        elif titled and not bullet:
            title = next(filter(None, titled.groups()))
            heading, is_open = "" if _GENERIC.issuperset(find_terms(title)) else title, False
        elif words and is_open:
            blocks[-1][1].append(words)
        elif words:
            blocks.append((heading, [words], False))
            is_open = True
        else:
            is_open = False
    return [(heading, text, is_item) for heading, lines, is_item in blocks if (text := "\n".join(lines).strip())]


def _runs(paragraph: str) -> list[str]:
    runs: list[list[str]] = []
    previous: set[str] = set()
    for sentence in _SENTENCE_END.split(paragraph):
        terms = set(find_terms(sentence))
        if runs and (_LEANS_BACK.match(sentence) or len(terms & previous) > 1 or len(terms) < 2):
            runs[-1].append(sentence)
        else:
            runs.append([sentence])
        previous = terms
    return [" ".join(run) for run in runs]

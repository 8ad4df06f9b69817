"""Splitting a recap into one statement per topic."""

import re

from memories.language.terms import find_terms

_HEADING = re.compile(r"#{1,6} +(.{1,80}?):?|\*\*(.{1,80}?)(?<![.!?]):?\*\*:?|([^.!?]{1,60}):")
_BULLET = re.compile(r"( {0,40})(?:[-*+•]|\d{1,3}[.)]) +(?:\[[ xX]\] +)?")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+(?=\S)|(?<=[。！？])(?=\S)")
_LEANS_BACK = re.compile(
    r"(?:it|its|this|that|these|those|they|their|he|she|so|then|but|because|otherwise|there)\b", re.I
)
# These say what kind of point follows, which the point itself shows.
_GENERIC = frozenset(find_terms("recap summary decisions facts notes learnings lessons findings outcomes session key"))
_LOWEST_HEADING = 7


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
    for line in _without_lone_headings(recap.lstrip("\ufeff").splitlines()):
        words = line.strip()
        bullet, titled = _BULLET.match(line), _HEADING.fullmatch(words)
        if fenced or words.startswith("```"):
            fenced ^= words.startswith("```")
            if not blocks or blocks[-1][0] != heading:
                blocks.append((heading, [], True))
            blocks[-1] = (heading, blocks[-1][1], True)
            blocks[-1][1].append(line)
        elif bullet and not (is_open and blocks[-1][2] and len(bullet[1]) > indent):
            blocks.append((heading, [line[bullet.end() :]], True))
            is_open, indent = True, len(bullet[1])
        elif titled and not bullet:
            heading, is_open = _title(titled), False
        elif words and is_open:
            blocks[-1][1].append(words)
        elif words:
            blocks.append((heading, [words], False))
            is_open = True
        else:
            is_open = False
    return [(heading, text, is_item) for heading, lines, is_item in blocks if (text := "\n".join(lines).strip())]


def _title(titled: re.Match[str]) -> str:
    title = next(filter(None, titled.groups()))
    return "" if _GENERIC.issuperset(find_terms(title)) else title


def _without_lone_headings(lines: list[str]) -> list[str]:
    """A heading with nothing under it is a point of its own, if it has words enough to say something."""
    result: list[str] = []
    following, fenced = 0, False
    for line in reversed(lines):
        words = line.strip()
        fenced ^= words.startswith("```")
        titled = None if fenced or _BULLET.match(line) else _HEADING.fullmatch(words)
        level = (len(words) - len(words.lstrip("#")) or _LOWEST_HEADING) if titled else _LOWEST_HEADING + 1
        if titled and following <= level and len(_title(titled).split()) > 2:
            result += [f"- {_title(titled)}", "# Notes"]
        else:
            result.append(line)
        following = level if words else following
    return result[::-1]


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

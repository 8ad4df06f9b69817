"""Reading CLAUDE.md, AGENTS.md and Cursor's rules into notes: one for each section, in its own words."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import PureWindowsPath

from django.conf import settings
from markdown_it import MarkdownIt

from accounts.errors import Invalid
from notes.models import MAX_TITLE, Purpose
from notes.reading import Wording

# Cursor writes front matter that is not YAML, such as `globs: *.ts`.
_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[\w-]+:|---)(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_FIELD = re.compile(r"^([\w-]+):(.*(?:\n[ \t-].*)*)", re.MULTILINE)
_BINDING = re.compile(r"\b(never|always|must|do not|don['\u2019]t)\b", re.IGNORECASE)
_ROOM_FOR_A_NUMBER = len(" (100)")


def read_rule_files(files: Iterable[tuple[str, str]]) -> list[Wording]:
    """Each file is a name and its text. Sections that share a title are numbered."""
    files = list(files)
    if sum(len(text) for _, text in files) > 2 * settings.ENGRAM_LAYER_CHARACTERS:
        raise Invalid(f"A layer holds at most {settings.ENGRAM_LAYER_CHARACTERS:,} characters.", code="layer_full")
    seen: Counter[str] = Counter()
    notes = []
    for name, text in files:
        of_file = list(_read(name, text))
        if not of_file:
            raise Invalid(f"{name} holds no guidance.", field="files")
        for wording in of_file:
            unique = wording
            while unique.key in seen:
                seen[wording.key] += 1
                unique = replace(wording, title=f"{wording.title} ({seen[wording.key]})")
            seen[unique.key] = 1
            notes.append(unique)
    return notes


def _read(name: str, text: str) -> Iterator[Wording]:
    text = re.sub(r"\r+\n?", "\n", text.removeprefix("\ufeff")).lstrip("\n")
    fields: dict[str, str] = {}
    if front := _FRONT_MATTER.match(text):
        fields = {key.lower(): _plain(value) for key, value in _FIELD.findall(front[1])}
        text = text[front.end() :]
    files = fields.get("globs") or fields.get("paths")
    limit = f"For files matching {files}:\n" if files and fields.get("alwaysapply", "").lower() != "true" else ""
    path = PureWindowsPath(name)
    untitled = fields.get("description") or (path.stem if path.suffix.lower() == ".mdc" else "General")
    for heading, body in _sections(text):
        title = " ".join((heading or untitled).split())[: MAX_TITLE - _ROOM_FOR_A_NUMBER]
        for part in _parts(body, max(settings.ENGRAM_NOTE_CHARACTERS - len(limit), 1)):
            yield Wording(title, limit + part, Purpose.CONSTRAINT if _BINDING.search(part) else Purpose.PREFERENCE)


def _plain(value: str) -> str:
    items = (line.strip().removeprefix("- ").strip("\"'") for line in value.split("\n"))
    return ", ".join(item for item in items if item and item != "[]")


def _sections(text: str) -> Iterator[tuple[str, str]]:
    """A heading with nothing under it is put before the titles of its subsections, or else kept as a rule."""
    lines, tokens = text.split("\n"), MarkdownIt().disable("inline").parse(text)
    headings = [
        (token.map[0], token.map[1], token.tag, inline.content)
        for token, inline in pairwise(tokens)
        if token.type == "heading_open" and token.level == 0 and token.map
    ]
    above: list[tuple[str, str]] = []
    marks = [(0, 0, "h0", ""), *headings, (len(lines), 0, "h0", "")]
    for (_, start, tag, title), (end, _, next_tag, _) in pairwise(marks):
        above = [(level, name) for level, name in above if level < tag]
        body = "\n".join(line.rstrip() for line in lines[start:end]).strip("\n")
        if body or (title and next_tag <= tag):
            yield ": ".join([*(name for _, name in above), title]), body or title
        elif tag > "h1":
            above.append((tag, title))


def _parts(body: str, most: int) -> Iterator[str]:
    """Cut between paragraphs where that is possible, else between lines or words."""
    while len(body) > most:
        cut = next((at for gap in ("\n\n", "\n", " ") if (at := body.rfind(gap, most // 2, most)) > 0), most)
        yield body[:cut].rstrip()
        body = body[cut:].lstrip("\n")
    yield body

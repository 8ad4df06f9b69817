"""Writing a brief within its budget."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from recall.briefs import Line, Section
from recall.budget import count_tokens


@dataclass
class Page:
    """A brief in the making. Everything on it is paid for before it is added."""

    room: int
    lines: list[Line] = field(default_factory=list)
    # Text that has its own headings.
    blocks: list[str] = field(default_factory=list)
    omitted: int = 0
    _headed: set[Section] = field(default_factory=set)
    _offered: set[tuple[Section, str]] = field(default_factory=set)

    def add(self, lines: Sequence[Line]) -> None:
        for line in lines:
            # A rule that is held in several projects is said once.
            if (line.section, line.text) in self._offered:
                continue
            self._offered.add((line.section, line.text))
            heading = "" if line.section in self._headed else f"## {line.section}\n\n"
            if self.afford(f"{heading}{line.text}\n"):
                self.lines.append(line)
                self._headed.add(line.section)

    def afford(self, text: str) -> bool:
        """Pay for this text, or count it as left out."""
        cost = count_tokens(text) if len(text) <= 4 * self.room else self.room + 1
        if cost > self.room:
            self.omitted += 1
            return False
        self.room -= cost
        return True

    @property
    def text(self) -> str:
        by_section: dict[Section, list[str]] = defaultdict(list)
        for line in self.lines:
            by_section[line.section].append(line.text)
        sections = ["\n".join([f"## {section}", *by_section[section]]) for section in Section if section in by_section]
        parts = ["\n\n".join(sections), "\n".join(self.blocks)]
        # Borrowed text comes last, where nothing that follows could be mistaken for part of it.
        if Section.BORROWED in by_section:
            parts = ["\n\n".join(sections[:-1]), parts[1], sections[-1]]
        footer = omission_note(self.omitted) if self.omitted and (self.lines or self.blocks) else ""
        return "\n\n".join(part for part in (*parts, footer) if part)


def blank_page(budget: int) -> Page:
    return Page(room=max(budget - count_tokens(f"\n\n\n{omission_note(999_999)}"), 0))


def omission_note(count: int) -> str:
    return f"({count} left out)"

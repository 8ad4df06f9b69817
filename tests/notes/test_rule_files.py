import pytest

from accounts.errors import Invalid
from notes.rule_files import read_rule_files

GUIDE = "Read this first.\n\n# Shop\n\n## Tests\n\n### Unit\n```sh\n# not a heading\nmake test\n```\n\n"
GUIDE += "Git\n---\nNever push to main.\n"


def notes(text, name="CLAUDE.md"):
    return [(note.title, note.body) for note in read_rule_files([(name, text)])]


@pytest.mark.parametrize("saved", [GUIDE, "\ufeff" + GUIDE.replace("\n", "\r\n"), GUIDE.replace("\n", " \r")])
def test_each_section_is_a_note_in_its_own_words(saved):
    assert notes(saved) == [
        ("General", "Read this first."),
        ("Tests: Unit", "```sh\n# not a heading\nmake test\n```"),
        ("Git", "Never push to main."),
    ]


def test_a_cursor_rule_keeps_its_description_and_the_files_that_it_is_for():
    rule = "---\ndescription: Components\nglobs: *.tsx\nalwaysApply: false\n---\nUse hooks.\n"
    assert notes(rule, "react.mdc") == [("Components", "For files matching *.tsx:\nUse hooks.")]


def test_a_long_section_is_split_and_a_bare_heading_is_kept(settings):
    settings.ENGRAM_NOTE_CHARACTERS = 24
    split = notes("# A\nFirst paragraph.\n\nSecond paragraph.\n# Never force-push\n")
    assert split == [("A", "First paragraph."), ("A (2)", "Second paragraph."), ("Never force-push",) * 2]


@pytest.mark.parametrize(
    ("text", "cause"), [(" \n", "holds no guidance"), ("x" * 90_000, "at most")], ids=["empty", "huge"]
)
def test_a_file_that_cannot_be_used_is_refused_with_its_cause(text, cause):
    with pytest.raises(Invalid, match=cause):
        notes(text)

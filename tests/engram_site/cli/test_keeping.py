import json
from datetime import datetime

import pytest

from engram_site.cli.inputs import seconds_in

NOTE = "The café opens at nine.\nIt closes at five."
MESSAGES = [
    {"speaker": "Ana", "text": "Where did we park the van?"},
    {"speaker": "Bo", "text": "The van is behind the bakery."},
]


def test_what_is_remembered_is_recalled_shown_and_forgotten(ana):
    kept = ana.ask("remember", "We", "deploy on Tuesdays.", "-p", "shop", "--tag", "ops,weekly", "--type", "Procedural")
    [memory] = kept["memories"]
    assert (memory["text"], memory["project"], memory["tags"]) == ("We deploy on Tuesdays.", "shop", ["ops", "weekly"])
    found = ana.run("recall", "When do we deploy?", "--explain")
    assert memory["id"] in found and "    We deploy on Tuesdays." in found and "why: " in found
    assert ana.ask("recall", "When do we deploy?", "-p", "home")["results"] == []
    assert ana.ask("recall", "When do we deploy?", "-p", "ALL")["results"][0]["id"] == memory["id"]
    assert "ops, weekly" in ana.run("memories", "show", memory["id"])
    assert [listed["id"] for listed in ana.ask("memories")["results"]] == [memory["id"]]
    assert "Erased 1 memory." in ana.run("memories", "forget", memory["id"])
    assert ana.run("memories", "list") == "No memories.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_piped_note_is_the_same_however_it_was_saved(ana, encoding):
    kept = ana.ask("remember", typed=f"{NOTE}\n".replace("\n", "\r\n").encode(encoding))
    assert ana.api.request("GET", f"sources/{kept['memories'][0]['provenance']['source']}/verbatim")["text"] == NOTE


def test_bad_input_is_named_and_keeps_nothing(ana):
    assert "not UTF-8" in ana.refusal("remember", typed=NOTE.encode("latin-1"))
    assert "note: " in ana.refusal("remember", typed="\n")
    assert "2031-05-24" in ana.refusal("remember", "Tea.", "--at", "banana")
    assert "engram project create" in ana.refusal("remember", "Tea.", "-p", "shpo")
    assert ana.texts() == set()


def test_users_text_cannot_drive_the_terminal_or_pose_as_a_row(ana, bo):
    hostile = "Kiln \x1b]0;title\x07 \x9b31m \u202e [bold]hot[/bold]\rgone\nConfidence: strong."
    ana.api.remember(hostile, context="a\x1b[2Jb\nID")
    ana.api.grant("bo", context="a\x1b[2Jb\nID", reason="why\x1b[31m")
    for output in (bo.run("memories"), bo.run("recall", "kiln"), ana.run("shares"), ana.run("context")):
        assert not set(output) & set("\x1b\x07\x9b\u202e\r")
        assert "a\\x1b[2Jb\\nID" in output
    assert "[bold]hot[/bold]" in bo.run("memories") and "\nConfidence" not in bo.run("memories")


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(MESSAGES),
        "\ufeff" + json.dumps({"messages": MESSAGES}, indent=1).replace("\n", "\r\n"),
        "\n".join(json.dumps({"role": m["speaker"], "content": [{"text": m["text"]}]}) for m in MESSAGES),
    ],
    ids=["list", "object from Windows", "chat lines"],
)
def test_a_conversation_is_recallable_when_the_command_returns(ana, tmp_path, text):
    (tmp_path / "errands.json").write_text(text)
    for _ in range(2):
        assert "shop / errands" in ana.run("conversation", "errands.json", "-p", "shop")
    assert [(m["speaker"], m["text"]) for m in ana.api.memories()][::-1] == [tuple(m.values()) for m in MESSAGES]


def test_a_bad_conversation_is_explained(ana):
    assert "line 2" in ana.refusal("conversation", "-", "-c", "x", typed='{"speaker": "A", "text": "b"}\n{"cut')
    assert "Expected a list" in ana.refusal("conversation", "-", "-c", "x", typed='["hello"]')
    assert "messages[0].speaker" in ana.refusal("conversation", "-", "-c", "x", typed='[{"text": "b"}]')
    assert "--context" in ana.refusal("conversation", "-", typed=json.dumps(MESSAGES))


def test_a_date_is_read_in_the_users_time_zone(ana):
    [memory] = ana.ask("remember", "The van was sold.", "--at", "2023/05/24")["memories"]
    assert datetime.fromisoformat(memory["occurred_at"]) == datetime(2023, 5, 24).astimezone()


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("10m", 600), ("7D", 604_800), ("1h30m", 5400), (" 2 days ", 172_800), ("10", None), ("5ms", None), ("1mo", None)],
)
def test_lengths_of_time(text, seconds):
    assert seconds_in(text) == seconds

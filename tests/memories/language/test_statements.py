import pytest
from hypothesis import given
from hypothesis import strategies as st

from memories.language.statements import LONGEST_STATEMENT, fingerprint, split_statements

FILLER = "The committee talked about the weather and other matters for a while. " * 170
PIECES = ["word ", "Dr. ", "One two. ", "\n", "\r\n", "\n\n", "- ", "# ", "```", "好。", "x" * 250, " " * 400, "\t"]


def texts(text):
    return [statement.text for statement in split_statements(text)]


def test_a_short_note_stays_whole():
    assert texts("  First point.\n\n- second\n- third  \n") == ["First point.\n\n- second\n- third"]


def test_blank_text_has_no_statements():
    assert texts("\ufeff \r\n") == []


def test_a_sentence_amid_filler_stands_alone():
    needle = "The spare key is under the blue flowerpot."
    assert needle in texts(f"{FILLER}{needle} {FILLER}")


def test_a_sentence_stays_with_the_one_that_it_refers_to():
    pair = "Dr. Osei runs the clinic in Leeds. She opens at nine on most days."
    assert pair in texts(f"{FILLER}\n\n{pair}")


def test_a_heading_stays_with_its_first_sentence():
    assert "# Parking\n\nVisitors use the north gate." in texts(
        f"{FILLER}\n\n# Parking\n\nVisitors use the north gate."
    )


def test_long_list_items_stand_apart():
    items = [f"- Shelf {number} holds the reagents that arrived in the spring delivery" for number in range(20)]
    assert texts("\n".join(items)) == items


def test_fenced_code_is_kept_together():
    code = "```python\nfirst = 1\n\n# Not a heading. Nor a sentence.\nsecond = 2\n```"
    assert any(code in text for text in texts(f"{FILLER}\n\n{code}\n\n{FILLER}"))


def test_chinese_is_cut_at_its_full_stops():
    pieces = texts("我们每天早上都在办公室开会讨论新的计划。" * 100)
    assert len(pieces) > 3
    assert all(piece.endswith("。") for piece in pieces)


def test_line_ends_and_a_byte_order_mark_change_nothing():
    text = f"# Title\n\n{FILLER}\nwrapped\n\n- one\n- two\n"
    assert texts("\ufeff" + text.replace("\n", "\r\n")) == texts(text)


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=30), max_size=60).map("".join))
def test_statements_fit_lose_nothing_and_know_their_place(text):
    text = text.replace("\ufeff", "")
    statements = split_statements(text)
    assert "".join("".join(statement.text for statement in statements).split()) == "".join(text.split())
    for statement in statements:
        assert 0 < len(statement.text) <= LONGEST_STATEMENT
        assert text[statement.start : statement.end].replace("\r\n", "\n").replace("\r", "\n") == statement.text


@pytest.mark.parametrize(
    "repeat",
    [
        "zoë's team uses postgresql on 2 hosts",
        "\ufeff Zoë’s team  uses\r\nPostgreSQL on 2 hosts. ",
        "Zoe\u0308's team uses PostgreSQL on 2 hosts",
        "ZOË'S TEAM USES POSTGRESQL ON 2 HOSTS.",
    ],
)
def test_repeats_share_a_fingerprint(repeat):
    assert fingerprint(repeat) == fingerprint("Zoë's team uses PostgreSQL on 2 hosts.")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Room 101 is free", "Room 102 is free"),
        ("Store at -20", "Store at 20"),
        ("It costs 1.5", "It costs 15"),
        ("About 10² of them", "About 102 of them"),
        ("Ana is in", "Ana is not in"),
        ("Ask Rene", "Ask René"),
        ("The limit is 5 MB", "The limit is 5 Mb"),
        ("It draws 5MW", "It draws 5mW"),
        ("Read /srv/Data", "Read /srv/data"),
        ("Use userId", "Use userID"),
        ("Ship to US", "Ship to us"),
        ("It is open.", "It is open?"),
    ],
)
def test_texts_that_mean_different_things_do_not(one, other):
    assert fingerprint(one) != fingerprint(other)

"""What holds for every input."""

from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memories.language.classification import classify
from memories.language.contradiction import compare
from memories.language.dates import event_time, find_periods
from memories.language.entities import entity_key, find_entities
from memories.language.lasting import judge_lasting
from memories.language.statements import fingerprint, split_statements
from memories.language.verification import judge_claim

WORDS = """
    the a I we it is not never no and but to of from on in by for now moved replaced instead last next ago may march
    Friday week first early between 0 8 31 2023 9:30 5/8 1.2.3 -1 $5 1e9 ٣ ² Room Ana 's don't ß İ . , : ? ` ``` - # /
"""
ANY_CHARACTER = st.characters(exclude_categories=())
TEXTS = st.text(ANY_CHARACTER) | st.builds(
    str.join, st.sampled_from([" ", " ", ""]), st.lists(st.sampled_from(WORDS.split()) | ANY_CHARACTER, max_size=14)
)
unhurried = settings(deadline=None)


def check_everything(text, anchor):
    names = find_entities(text)
    assert len({entity_key(name) for name in names}) == len(names)
    assert all(period.start < period.end for period in find_periods(text, anchor))
    assert event_time(text, anchor) <= anchor
    assert all(statement.text for statement in split_statements(text))
    assert -(2**63) <= fingerprint(text) < 2**63
    assert classify(text).polarity in ("directive", "constraint", "none")
    assert judge_lasting(text) in ("keep", "unsure", "drop")
    assert compare(text, text) == "compatible"


@unhurried
@given(TEXTS, st.datetimes(timezones=st.timezones()))
def test_any_text_at_any_time_is_analysed(text, anchor):
    check_everything(text, anchor)


@unhurried
@given(TEXTS, TEXTS)
def test_any_two_texts_are_compared(one, other):
    assert compare(one, other) in ("conflict", "unsure", "compatible")
    assert judge_claim(one, other) in ("supported", "contradicted", "unknown")


@pytest.mark.parametrize("unit", ["a", "9", ".", " ", "a-", "`", "\u0301\u0323", "好", "http://"])
def test_a_long_run_with_no_breaks_is_analysed(unit):
    check_everything(unit * (100_000 // len(unit)), datetime(2023, 5, 24, tzinfo=UTC))

import json
from difflib import ndiff
from pathlib import Path

import jsonschema
import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

from porting.archive.plain_yaml import lines_of
from tests.porting.archive.history import History
from tests.porting.archive.moving import exported, imported

PLUR = Path(__file__).parents[4] / "shared" / "samples" / "plur"
TEXT = st.text(st.characters(codec="utf-8")) | st.text("an1 :#-.e\n\"'")
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=8,
)
FOREIGN = """engrams:
  - id: ENG-2026-0001
    statement: Prefer small commits 🙂
    status: active
    type: behavioral
    scope: agent:helper
    polarity: do
    pinned: true
    mood:
      shades:
        - "no"
        - "1e3"
    visibility: public
"""


def text_of(user):
    return exported(user, format="yaml").decode()


def validate(text):
    if not PLUR.exists():
        pytest.skip("needs PLUR's schema")
    validator = jsonschema.Draft202012Validator(json.loads((PLUR / "engram.schema.json").read_text()))
    engrams = yaml.safe_load(text)["engrams"]
    for engram in engrams:
        validator.validate(engram)
    assert len({engram["id"] for engram in engrams}) == len(engrams) > 0


@settings(deadline=None, database=None, max_examples=40)
@given(VALUES)
@example(["No", "null", "a: b", "a #b", "a:", "1e3", 1e30, "x\x85y", "x\u2028", "\ufeff", {"k" * 2000: [[1, 2], {}]}])
def test_any_value_reads_back_the_same(value):
    assert yaml.safe_load("\n".join(lines_of({"value": value}))) == {"value": value}


def test_the_yaml_follows_plurs_schema_and_survives_a_round_trip(ana, bo, stranger):
    assert yaml.safe_load(text_of(ana)) == {"engrams": []}
    steps = ("remember", "remember", "remember", "converse", "write", "correct", "observe")
    History(ana, bo).take((step, 'say "no": #1', n) for n, step in enumerate(steps))
    text = text_of(ana)

    imported(stranger, text.encode(), name="engrams.yaml")
    assert text_of(stranger) == text
    validate(text)


def test_use_changes_nothing_and_a_new_memory_only_adds_lines(ana):
    long = "The deploy " + "really " * 30 + "needs a second reader."
    memory = ana.remember(long)
    before = text_of(ana)
    assert f"    statement: {long}\n" in before

    ana.post(f"memories/{memory['id']}/feedback", signal="positive")
    assert text_of(ana) == before
    ana.remember("The shop opens at nine.")
    assert text_of(ana).startswith(before)


def test_unknown_fields_are_carried_under_the_memorys_present_values(ana):
    imported(ana, FOREIGN.encode(), name="engrams.yaml")
    assert [line for line in ndiff(FOREIGN.splitlines(), text_of(ana).splitlines()) if line[0] != " "] == [
        "+     commitment: locked"
    ]
    ana.patch(f"memories/{ana.get('memories')['results'][0]['id']}", commitment="decided")
    [engram] = yaml.safe_load(text_of(ana))["engrams"]
    assert (engram["pinned"], engram["commitment"]) == (False, "decided")


def test_plurs_own_file_comes_out_with_every_field(ana):
    if not PLUR.exists():
        pytest.skip("needs PLUR's sample")
    sample = (PLUR / "effective-memory" / "engrams.yaml").read_text()
    imported(ana, sample.encode(), name="engrams.yaml")
    text = text_of(ana)
    validate(text)

    written = {engram["id"]: engram for engram in yaml.safe_load(text)["engrams"]}
    for engram in yaml.safe_load(sample)["engrams"]:
        same = engram.keys() - {"statement", "polarity", "commitment"}
        assert {name: written[engram["id"]][name] for name in same} == {name: engram[name] for name in same}

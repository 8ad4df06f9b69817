import pytest

from memories.language.lasting import judge_lasting


@pytest.mark.parametrize(
    "text",
    [
        "I'm allergic to penicillin.",
        "We decided to go with the smaller venue.",
        "no, the meeting room is 4B, not 4A",
        "Thanks, that worked! From now on send the reports as PDF.",
        "Dana owns the Nordic accounts",
    ],
)
def test_facts_corrections_decisions_and_preferences_are_kept(text):
    assert judge_lasting(text) == "keep"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "ok thanks",
        "do we always close at five?",
        "Fix the typo on line 12.",
        "the build is still running",
        "2026-01-04 10:22:01 ERROR the token must never be empty",
        "```\n# The cache must always be flushed by Redis\n```",
    ],
)
def test_chatter_questions_errands_and_pasted_output_are_dropped(text):
    assert judge_lasting(text) == "drop"


@pytest.mark.parametrize("text", ["Rechnungen gehen immer direkt zur Buchhaltung", "我对花生过敏所以不能吃这个"])
def test_another_language_is_left_to_the_owner(text):
    assert judge_lasting(text) == "unsure"

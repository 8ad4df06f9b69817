import pytest

from memories.language.classification import Classification, classify


@pytest.mark.parametrize(
    ("text", "kind", "polarity"),
    [
        ("Keep replies short.", "behavioral", "directive"),
        ("please dont use emoji in replies", "behavioral", "constraint"),
        ("Don't forget to thank the host.", "behavioral", "directive"),
        ("Use pnpm, never npm.", "behavioral", "directive"),
        ("Sharing logins is not allowed.", "behavioral", "constraint"),
        ("ARR stands for annual recurring revenue.", "terminological", "none"),
        ("A blank is a sample with no analyte in it.", "terminological", "none"),
        ("To descale the kettle, fill it with vinegar, boil, and rinse twice.", "procedural", "directive"),
        ("Search runs on two nodes behind the gateway.", "architectural", "none"),
        ("Yesterday I ran my first race.", "episodic", "none"),
        ("We never heard back from the printer last week.", "episodic", "none"),
        ("haha yeah, that sounds about right", "episodic", "none"),
        ("My brother is a pilot.", "episodic", "none"),
        ("I prefer aisle seats.", "behavioral", "directive"),
        ("I hate voicemail.", "behavioral", "constraint"),
        ("我对花生过敏所以不能吃这个", "architectural", "none"),
    ],
)
def test_type_and_polarity_follow_the_grammar(text, kind, polarity):
    assert classify(text) == Classification(kind, polarity)


def test_a_negated_fact_forbids_nothing():
    assert classify("The printer doesn't support duplex.").polarity == "none"


def test_letter_case_and_apostrophes_change_nothing():
    spellings = ["Don't feed the cat.", "don’t feed the cat", "DONT FEED THE CAT", "\ufeffDo not feed the cat.\r\n"]
    assert {classify(text) for text in spellings} == {Classification("behavioral", "constraint")}

import pytest

from memories.language.verification import judge_claim


@pytest.mark.parametrize(
    ("claim", "statement", "verdict"),
    [
        ("Ben lives in Oslo", "Ben has lived in Oslo since 2019.", "supported"),
        ("Backups are encrypted", "Backups run nightly. They are encrypted with age.", "supported"),
        ("Dogs aren't allowed in the lab", "Dogs are forbidden in the lab.", "supported"),
        ("Standup is at 10:00", "Standup moved from 9:30 to 10:00.", "supported"),
        ("Standup is at 9:30", "Standup moved from 9:30 to 10:00.", "contradicted"),
        ("Ben lives in Bergen", "Ben lives in Oslo.", "contradicted"),
        ("I like tea", "I hate tea.", "contradicted"),
        ("Staging uses port 6543", "Staging uses port 5432 and production uses port 6543.", "contradicted"),
        ("The cache is Redis", "The cache is Memcached, not Redis.", "contradicted"),
        ("Mia lives in Oslo", "Ben lives in Oslo.", "unknown"),
        ("Kai mentors Helen", "Helen mentors Kai.", "unknown"),
        ("Ana is CTO and lives in Rome", "Ana is CTO.", "unknown"),
        ("The shop is open", "Is the shop open?", "unknown"),
        ("The shop is open", "If the shop is open, buy milk.", "unknown"),
        ("Ben is a doctor", "Ben's sister is a doctor.", "unknown"),
        ("Ben's sister is 30", "Ben is 40.", "unknown"),
        ("Ben lives in Oslo", "Ben lived in Oslo.", "unknown"),
        ("Lunch is before the talk", "Lunch is after the talk.", "contradicted"),
        ("All tests pass", "Some tests pass.", "unknown"),
        ("The flight goes to Rome", "The flight goes from Rome to Oslo.", "contradicted"),
        ("", "Ben lives in Oslo.", "unknown"),
    ],
)
def test_a_claim_is_judged_by_what_the_statement_says(claim, statement, verdict):
    assert judge_claim(claim, statement) == verdict


def test_a_claim_too_long_to_read_is_not_supported_by_its_start():
    statement = "Ben lives in Oslo. "
    assert judge_claim(statement * 50 + "Mia is a pilot.", statement) == "unknown"

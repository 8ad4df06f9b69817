import pytest

from memories.language.contradiction import compare, compare_each


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("I work at Acme", "I now work at Birch"),
        ("I work at Acme", "I work at Birch"),
        ("I love tea", "I hate tea"),
        ("Hana is on call for payments", "Idris is on call for payments"),
        ("The minutes are kept in Evernote", "Evernote was shut down"),
        ("The gym requires a booking", "You don't need a booking for the gym anymore"),
        ("We use MySQL", "We switched to PostgreSQL"),
        ("The car is red", "The car is blue"),
        ("The database port is 5432.", "the database port is 6543"),
        ("Dana owns the Nordic accounts.", "Felix owns the Nordic accounts."),
        ("Dogs are allowed in the office.", "Dogs are forbidden in the office."),
        ("We use Jira for tickets.", "We replaced Jira with Linear."),
        ("Logs are kept for 30 days.", "Log retention was cut to one week."),
        ("Jo prefers calls to texts.", "Jo prefers texts to calls."),
        ("The bus is blue. It leaves at 7:40.", "The bus leaves at 7:55."),
        ("数据库端口是5432", "数据库端口是6543"),
    ],
)
def test_another_value_for_the_same_thing_conflicts(old, new):
    assert compare(old, new) == "conflict"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Ana is CTO at Acme", "Ana runs Acme's GitHub organization"),
        ("Room 101 seats 12 people", "Room 102 seats 8 people"),
        ("Staging listens on 5432", "Production listens on 6543"),
        ("The timeout is 30 s for uploads", "The timeout is 5 s for searches"),
        ("I love tea", "I love hiking"),
        ("Tom lives in Cardiff", "Tom's sister lives in Bristol"),
        ("Note 1 about gardening", "Note 2 about gardening"),
        ("Step 12: the box holds 4 pens", "Step 13: the box holds 7 pens"),
        ("I work at Acme", "Ben works at Birch"),
        ("My dentist is Dr. Rao", "Ben's dentist is Dr. Lind"),
        ("Parking costs 2 euros before noon", "Parking costs 4 euros after noon"),
        ("I love tea", "I hate coffee"),
        ("Kai speaks German", "Kai also speaks Polish"),
        ("The trial lasts 14 days", "The trial lasts two weeks"),
        ("Standup is at 2pm", "Standup is at 14:00"),
        ("I visited Rome in 2019", "I visited Rome in 2022"),
        ("The office is in Leeds", "The office might move to York"),
        ("Billing uses Redis", "Search moved from Redis to Memcached"),
        ("Staging uses 5432 and production uses 6543", "Production uses 6543"),
    ],
)
def test_facts_that_can_both_hold_are_compatible(old, new):
    assert compare(old, new) == "compatible"


def test_each_older_statement_gets_its_own_verdict():
    assert compare_each(["I love tea", "I love hiking"], "I hate tea") == ["conflict", "compatible"]


def test_a_relation_that_may_take_many_objects_is_unsure():
    assert compare("Noor coaches Tim", "Noor coaches Abel") == "unsure"

import pytest

from memories.language.terms import find_codes, find_terms


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("She bought the paintings", "buy painting"),
        ("Crème brûlée in Łódź", "CREME BRULEE in lodz"),
        ("Straße", "STRASSE"),
        ("ＡＢＣ１２３", "abc123"),
        ("\ufeffAna’s\r\nkeys", "Ana's keys"),
        ("PAY‑4021", "pay_4021"),
        ("maxPoolSize", "max-pool-size"),
    ],
)
def test_spellings_of_the_same_words_give_the_same_terms(one, other):
    assert find_terms(one) == find_terms(other)


def test_an_identifier_gives_itself_and_its_parts():
    assert find_terms("see etc/app/pool.yaml, v1.22") == [
        *["see", "etc/app/pool.yaml", "etc", "app", "pool", "yaml"],
        *["v1.22", "v1", "22"],
    ]


@pytest.mark.parametrize(("one", "other"), [("1.22", "12.2"), ("C++", "C#"), ("Room 101", "Room 102")])
def test_different_things_stay_apart(one, other):
    assert find_terms(one)[:2] != find_terms(other)[:2]


@pytest.mark.parametrize(
    ("text", "part"), [("我喜欢机器学习", "机器学习"), ("我的猫很胖", "猫"), ("ฉันชอบกาแฟร้อน", "กาแฟ")]
)
def test_a_word_is_found_inside_text_without_spaces(text, part):
    assert set(find_terms(part)) < set(find_terms(text))


def test_codes_are_told_from_quantities_and_dates():
    text = "ORD-4410, E4012 and ERR_CONN_RESET took 350ms for 100k rows on 2023-05-08, in a 404-page file on port 5432"
    assert find_codes(text) == ["ORD-4410", "E4012", "ERR_CONN_RESET"]

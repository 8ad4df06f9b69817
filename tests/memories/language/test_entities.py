import pytest

from memories.language.entities import entity_key, find_entities


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Marisol owns the upload flow.", ["Marisol"]),
        ("Rasheed Okonkwo-Lind lives in Wellington.", ["Rasheed Okonkwo-Lind", "Wellington"]),
        ("Ana is CTO at Acme, and Acme's office is in New York.", ["Ana", "CTO", "Acme", "New York"]),
        ("New York is cold.", ["New York"]),
        ("Ask Priya van der Berg or Dr. Osei.", ["Priya van der Berg", "Osei"]),
        ("Mark owns billing. Will reviews it.", ["Mark", "Will"]),
        ("Heron belongs to the data team.", ["Heron"]),
        ("Compass handles the routing.", ["Compass"]),
        ("We read The Lord of the Rings.", ["Lord of the Rings"]),
        ("We store it in PostgreSQL and test on an iPhone 15.", ["PostgreSQL", "iPhone 15", "iPhone"]),
        ("Go 1.22 builds it.", ["Go 1.22", "Go"]),
        ("Room 101 is next to room 102.", ["Room 101", "room 102"]),
        ("I gave Ana 3 books.", ["Ana"]),
        ("checkout-api raised ERR_X in INC-137", ["checkout-api", "ERR_X", "INC-137"]),
        ("rename max_size to pageLimit", ["max_size", "pageLimit"]),
        ("fraud-scorer calls ledgerd", ["fraud-scorer", "ledgerd"]),
        ("See /etc/app/site.yaml, src/main.py and ~/.zshrc.", ["/etc/app/site.yaml", "src/main.py", "~/.zshrc"]),
        ("Docs are at https://example.com/a?b=1.", ["https://example.com/a?b=1"]),
        ("Mail ana@example.com about C++ and --dry-run", ["ana@example.com", "C++", "--dry-run"]),
        ("what does marisol own", ["marisol"]),
        ("我们用PostgreSQL存数据", ["PostgreSQL"]),
        ("Вчера мы долго говорили про Казань", ["Казань"]),
    ],
)
def test_names_are_found_once_and_in_order(text, names):
    assert find_entities(text) == names


@pytest.mark.parametrize(
    "text",
    [
        "Hey! Thanks, see you on Monday. Good morning, Happy Birthday!",
        "Always run the tests. Deploys happen in March. Remember that.",
        "Coffee makes me jittery. Lunch is at noon. See attached.",
        "A well-known, long-term, read-only follow-up for my co-worker and/or mother-in-law.",
        "NEVER DO THAT AGAIN",
        "It took 30ms, 64GB and $5, e.g. at 10am on the 3rd.",
        "How're you? I'm fine, don't worry.",
        "",
    ],
)
def test_ordinary_words_are_no_names(text):
    assert find_entities(text) == []


@pytest.mark.parametrize(
    "spellings",
    [
        ("checkout-api", "Checkout API", "checkout_api", "checkoutApi"),
        ("Zoë", "Zoe\u0308", "ZOE", "Zoë’s"),
        ("Node.js", "NodeJS"),
        ("INC-137", "inc 137"),
        ("Søren", "Soren"),
        ("https://www.example.com/", "example.com"),
    ],
)
def test_spellings_of_one_name_share_a_key(spellings):
    assert len({entity_key(spelling) for spelling in spellings}) == 1


@pytest.mark.parametrize(
    "names", [("Room 101", "Room 102"), ("Go 1.22", "Go 12.2"), ("C", "C++", "C#"), ("/a/bc", "/ab/c")]
)
def test_different_names_keep_apart(names):
    assert len({entity_key(name) for name in names}) == len(names)

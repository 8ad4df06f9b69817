import pytest

from recall import candidates
from tests.recall.plans import keep, plan, talk  # noqa: F401

pytestmark = pytest.mark.usefixtures("plan")

NOTES = [
    "The staging database listens on port 6543.",
    "Invoices are emailed on the first working day of each month.",
    "ORD-4410 means that the warehouse refused the order.",
    "ORD-4401 means that the address could not be verified.",
    "The nightly export runs on the host marlin-07.",
    "marlin-07 is restarted every Sunday at dawn.",
    "Product photos are resized by a service called Thumbelina.",
    "Thumbelina belongs to the Porto team.",
    "Never deploy on the day before a public holiday.",
    "The office printer needs a badge.",
    "Customer passwords are hashed with argon2.",
    "Each team keeps its own on-call rota.",
]


def test_a_paraphrase_finds_its_note_in_a_store_of_three(ana):
    keep(ana, ["My daughter is allergic to peanuts.", "The car is due for a service.", "Rent is paid on the 3rd."])
    assert ana.recall("which food is dangerous for my child?")[0] == "My daughter is allergic to peanuts."


@pytest.mark.parametrize(
    ("note", "query"),
    [
        ("The vault phrase is zq7xk2m9 for now.", "zq7xk2m9"),
        ("Meet at the Café Zürich.", "CAFE ZURICH"),
        ("Set maxPoolSize to 40.", "pool size"),
        ("Overrides live in /etc/shop/limits.yaml", "limits.yaml"),
        ("The printer shows ERR 5031 when cold.", "ERR-5031"),
        ("我喜欢机器学习", "机器学习"),
        ("Отчёты отправляются по пятницам", "отчет"),
        ("Deploys are announced with 🚀", "🚀"),
        ("to be or not to be", "to be or not to be"),
    ],
)
def test_a_word_of_the_only_memory_finds_it(ana, note, query):
    ana.remember(note)
    assert ana.recall(query) == [note]


def test_a_code_finds_its_own_note_before_a_near_miss(ana):
    keep(ana, NOTES)
    reply = ana.post("recall", query="why am I seeing ord-4401?")
    assert (reply["confidence"], reply["results"][0]["text"]) == ("strong", NOTES[3])


@pytest.mark.parametrize(
    "query", ["how do bees make honey", "what does error code ORD-4140 mean", "今晚吃什么好呢", "?!"]
)
def test_what_was_never_stored_gets_nothing(ana, query):
    keep(ana, NOTES)
    assert ana.post("recall", query=query) == {"confidence": "none", "results": []}


def test_an_unknown_code_does_not_hide_the_answer_to_the_rest_of_a_question(ana):
    keep(ana, NOTES)
    reply = ana.post("recall", query="I get NET-9921: which port does the staging database listen on?")
    assert (reply["confidence"], reply["results"][0]["text"]) == ("weak", NOTES[0])


def test_a_name_in_the_best_match_leads_to_the_note_about_it(ana, monkeypatch):
    monkeypatch.setattr("recall.search.CANDIDATES", 1)
    keep(ana, NOTES)
    first, second = ana.post("recall", query="who looks after whatever resizes product photos", limit=2, explain=True)[
        "results"
    ]
    assert [first["text"], second["text"]] == NOTES[6:8]
    assert max(second["signals"], key=second["signals"].get) == "graph"


def test_an_answer_is_found_by_the_question_before_it(ana):
    talk(ana, "spring", ["Mira: Lovely weather today.", "Tom: It is, I walked to work.", "Mira: I took the bus."])
    talk(ana, "lunch", ["Mira: What did you name your new puppy?", "Tom: Biscuit, after my grandmother's baking."])
    assert ana.recall("What is Tom's puppy called?")[0] == "Biscuit, after my grandmother's baking."


def test_a_burst_of_short_messages_counts_as_one_turn(ana):
    talk(ana, "other", ["Tom: the bus was late", "Mira: again", "Tom: by ten minutes"])
    question = ["Mira: where did you go on holiday?", "Mira: tell me", "Mira: go on", "Mira: please"]
    talk(ana, "chat", [*question, "Tom: Lisbon"])
    assert "Lisbon" in ana.recall("Where did Tom go on holiday?", limit=2)


@pytest.mark.parametrize(("name", "expected"), [("Mira", "I play the cello."), ("Tom", "I play the trumpet.")])
def test_the_named_speakers_own_words_come_first(ana, name, expected):
    talk(ana, "music", ["Mira: I play the cello.", "Tom: I play the trumpet."])
    assert ana.recall(f"Which instrument does {name} play?")[0] == expected


@pytest.mark.parametrize("day", ["on 9 May 2023", "on May 9th, 2023", "on 2023-05-09", "in May 2023"])
def test_a_date_in_any_spelling_selects_what_was_told_then(ana, day):
    for month, dish in [(2, "risotto"), (5, "dumplings"), (9, "goulash")]:
        talk(ana, f"month {month}", [f"Tom: Yesterday I cooked {dish}."], at=f"2023-{month:02}-10T18:00:00Z")
    assert ana.recall(f"What did Tom cook {day}?")[0] == "Yesterday I cooked dumplings."


def test_the_newer_of_two_statements_on_one_subject_comes_first(ana):
    keep(ana, ["I work at Acme", "The office printer needs a badge."])
    ana.remember("I now work at Birch")
    assert ana.recall("who is my employer?")[:2] == ["I now work at Birch", "I work at Acme"]


def test_a_newer_statement_does_not_displace_the_one_that_was_asked_for(ana):
    keep(ana, ["The cache uses port 7100 in staging.", "The cache uses port 7200 in production."])
    assert ana.recall("cache port in staging")[0] == "The cache uses port 7100 in staging."


def test_a_high_limit_is_filled_even_when_the_term_is_too_common_to_read_whole(ana, monkeypatch):
    monkeypatch.setattr(candidates, "POSTINGS_BUDGET", 20)
    keep(ana, [f"Crate {number} holds lemons." for number in range(210)])
    hits = ana.post("recall", query="lemons", limit=200)["results"]
    scores = [hit["score"] for hit in hits]
    assert len({hit["id"] for hit in hits}) == 200
    assert scores == sorted(scores, reverse=True) and 0 < scores[-1] <= scores[0] <= 1


def test_filters_apply_before_the_limit(ana):
    keep(ana, [f"Backup {number} finished without errors." for number in range(30)])
    ana.remember("Keep a copy of each backup off site.", tags=["policy"], type="behavioral")
    for narrowed in ({"tags": ["policy"]}, {"type": "behavioral"}):
        assert ana.recall("backup finished", limit=1, **narrowed) == ["Keep a copy of each backup off site."]


def test_an_owners_tags_do_not_select_for_a_borrower(ana, bo):
    ana.grant(bo, memory=ana.remember(NOTES[0], tags=["secret-plan"])["id"])
    assert bo.recall("staging database") == [NOTES[0]]
    assert bo.recall("staging database", tags=["secret-plan"]) == []


def test_a_copy_and_its_original_are_one_hit(ana, bo):
    memory = ana.remember(NOTES[0])
    ana.grant(bo, memory=memory["id"])
    ana.post("handoffs", to="bo", memories=[memory["id"]])
    assert bo.recall("staging database") == [NOTES[0]]


def test_nothing_unreadable_moves_a_borrowers_scores(ana, bo):
    talk(ana, "lunch", ["Mira: Who resizes the product photos?", "Tom: Ask in Porto."], project="shop")
    answer = next(memory for memory in ana.get("memories")["results"] if memory["text"] == "Ask in Porto.")
    for memory in [answer, *keep(ana, NOTES[4:7])]:
        ana.grant(bo, memory=memory["id"])

    def asked():
        reply = bo.post("recall", query="who resizes product photos in Porto", explain=True)
        return reply["confidence"], [(hit["text"], hit["score"], hit["signals"]) for hit in reply["results"]]

    before = asked()
    keep(ana, [NOTES[7], *(f"Product photos, batch {number}, came from Porto." for number in range(40))])
    question = next(memory for memory in ana.get("memories", limit=200)["results"] if "resizes" in memory["text"])
    ana.delete(f"memories/{question['id']}")
    assert asked() == before and before[1]


def test_a_symbol_that_the_model_cannot_read_does_not_match_every_other(ana):
    ana.remember("🚀")
    assert ana.recall("🎉") == []

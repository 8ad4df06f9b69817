import pytest

from memories.tasks import apply_uses
from recall.utterances import note_in
from tests.cast import run_worker
from tests.language_model import LABEL, Status, sentence

PORT = "The staging database listens on port 5433."
LUNCH = "Team lunch is on Fridays at the noodle bar."
QUESTION = "Which port does the staging database listen on?"


def cited(answer):
    return [memory["text"] for memory in answer["citations"]]


def test_with_no_model_the_answer_is_the_best_excerpt_and_citing_it_is_real_use(ana):
    port, lunch = ana.remember(PORT), ana.remember(LUNCH)

    answer = ana.post("ask", question=QUESTION)
    apply_uses()

    assert (answer["answer"], cited(answer), answer["answered_by"]) == (f"{PORT} [1]", [PORT], "excerpts")
    assert ana.get(f"memories/{port['id']}")["importance"] > port["importance"]
    assert ana.get(f"memories/{lunch['id']}")["importance"] == lunch["importance"]


def test_what_is_not_known_is_said_to_be_unknown_however_often_it_is_asked(ana, model):
    ana.remember(PORT)
    question = "How do quails hatch their eggs?"
    ana.post("observe", context="talk", messages=[{"role": "user", "text": question}])
    run_worker()

    answer = ana.post("ask", question=question, context="talk")

    assert (answer["answer"], answer["citations"]) == ("Nothing is known about that.", [])
    assert not model.requests


def test_a_borrowed_answer_names_its_owner_is_logged_and_strengthens_nothing(ana, bo):
    port = ana.remember(PORT)
    ana.grant(bo, memory=port["id"])

    answer = bo.post("ask", question=QUESTION)
    apply_uses()

    assert answer["answer"] == f"(ana) {PORT} [1]"
    assert [(read["reader"], read["via"]) for read in ana.get("reads")["results"]] == [("bo", "ask")]
    assert ana.get(f"memories/{port['id']}")["importance"] == port["importance"]


def test_the_model_writes_the_answer_from_readable_memories_alone_and_inventions_are_dropped(ana, bo, model):
    ana.remember(PORT)
    bo.remember("The staging database password hint is marzipan.")
    model.says(lambda data: [sentence(data, "port 5433", text) for text in ("It is port 5433.", "It is port 80.")])

    answer = ana.post("ask", question=QUESTION)

    assert (answer["answer"], cited(answer), answer["answered_by"]) == ("It is port 5433. [1]", [PORT], LABEL)
    assert "marzipan" not in str(model.requests)


def test_excerpts_answer_when_the_model_fails(ana, model):
    ana.remember(PORT)
    model.says(Status(503))

    assert [ana.post("ask", question=QUESTION)["answer"] for _ in range(2)] == [f"{PORT} [1]"] * 2
    assert len(model.requests) == 3


def test_an_answer_is_not_given_if_its_grant_ended_while_the_model_talked(ana, bo, model, monkeypatch):
    grant = ana.grant(bo, memory=ana.remember(PORT)["id"])
    model.says(lambda data: [sentence(data, "port 5433", "It is port 5433.")])
    monkeypatch.setattr(
        "memories.language_model.consulting.hand_back_connection", lambda: ana.delete(f"grants/{grant['id']}")
    )

    assert "5433" not in str(bo.post("ask", question=QUESTION))
    assert model.requests


@pytest.mark.parametrize(
    ("message", "note"),
    [
        ("remember this: tabs, not spaces", "tabs, not spaces"),
        ("\ufeffRemember this\r\nTabs, not spaces.", "Tabs, not spaces."),
        ("Please REMEMBER that I like tea.", "I like tea."),
        ("Remember this server is slow", "this server is slow"),
        ("Note: the gate code changed", "the gate code changed"),
        ("I like tea. Remember that!", "I like tea."),
        ("Remember this.", ""),
        ("Remember when we moved to Postgres?", None),
        ("Do you remember the port?", None),
        ("Remembering names is hard", None),
    ],
)
def test_a_request_to_remember_is_understood_as_people_type_it(message, note):
    assert note_in(message) == note

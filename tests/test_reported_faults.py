"""Faults that users of memory systems meet, where no test of one package covers the whole of it."""

import io
import zipfile

import pytest
from rest_framework import serializers

from engram_site.api.parsing import InvalidFields, parse
from engram_site.api.routes import ENDPOINTS
from memories.embedding import encoder
from recall import candidates
from tests.cast import run_worker
from tests.recall.plans import fold_everything, keep


def test_a_grantee_gets_the_same_memories_by_id_list_recall_and_graph_and_exports_none(ana, bo):
    shared = ana.remember("Larkpay takes the card payments.", project="shop")
    hidden = ana.remember("Larkpay overcharged Kestrel in May.", project="shop", exposure="private")
    own = bo.remember("Larkpay has a sandbox.")
    grant = ana.grant(bo, project="shop")

    def by_route():
        graph = bo.send("GET", "graph?entity=Larkpay").content.decode()
        assert "Kestrel" not in graph
        every = (shared, hidden, own)
        return [
            {each["text"] for each in every if bo.send("GET", f"memories/{each['id']}").status_code == 200},
            bo.reads(),
            set(bo.recall("Larkpay")),
            {each["text"] for each in every if each["id"] in graph},
        ]

    assert by_route() == [{shared["text"], own["text"]}] * 4
    with zipfile.ZipFile(io.BytesIO(bo.send("GET", "export").getvalue())) as archive:
        exported = b"".join(map(archive.read, archive.namelist())).decode()
    assert [each["text"] in exported for each in (own, shared, hidden)] == [True, False, False]

    ana.delete(f"grants/{grant['id']}")
    assert by_route() == [{own["text"]}] * 4


def test_an_embedder_that_fails_on_the_second_of_three_statements_drops_none(ana, monkeypatch):
    statements = ["The van is serviced in March.", "The boiler key is in the pantry.", "Rent is due on the 3rd."]
    encoded = encoder.Encodings.__getitem__

    def fail_on_the_second(encodings, text):
        if "boiler" in text:
            raise RuntimeError("The model broke")
        return encoded(encodings, text)

    with monkeypatch.context() as patch:
        patch.setattr(encoder.Encodings, "__getitem__", fail_on_the_second)
        patch.setattr("memories.index.writing._ROWS_PER_INSERT", 1)  # The first is written before the second fails.
        batch = ana.post("remember/batch", items=[{"note": note} for note in statements], expect=202)
        assert ([source["status"] for source in batch["results"]], ana.reads()) == (["pending"] * 3, set())
    run_worker()

    assert sorted(memory["text"] for memory in ana.get("memories")["results"]) == sorted(statements)
    assert [ana.recall(statement)[0] for statement in statements] == statements


def test_two_rooms_stay_two_memories_and_two_entities(ana):
    rooms = [ana.remember(f"Room {number} has a projector.") for number in (101, 102)]

    assert [memory["entities"] for memory in rooms] == [["Room 101"], ["Room 102"]]
    assert len(ana.reads()) == 2
    graph = ana.send("GET", "graph?entity=Room 101").content.decode()
    assert [memory["id"] in graph for memory in rooms] == [True, False]


def test_each_of_ten_memories_is_recalled_beside_a_neighbours_many_closer_ones(ana, bo, monkeypatch):
    keep(ana, [f"Violin {number} is a musical instrument." for number in range(60)])
    few = [f"Crate {number} holds a violin, packed in straw for the ferry." for number in range(10)]
    keep(bo, few)
    fold_everything(ana, monkeypatch)
    # Scaled down with the neighbour, whose memories would fill both by themselves.
    monkeypatch.setattr(candidates, "GRAPH_BREADTH", 5)
    monkeypatch.setattr(candidates, "POSTINGS_BUDGET", 20)

    assert set(bo.recall("violin")) == set(few)


def _texts_in(field):
    """Each way to put a text in this field, as a function of the text."""
    if isinstance(field, serializers.ListField):
        return [lambda text, put=put: [put(text)] for put in _texts_in(field.child)]
    if isinstance(field, serializers.Serializer):
        return [
            lambda text, name=name, put=put: {name: put(text)}
            for name, inner in field.fields.items()
            for put in _texts_in(inner)
        ]
    return [lambda text: text] if isinstance(field, serializers.CharField) else []


def _names_in(value):
    if isinstance(value, list):
        return _names_in(value[0])
    return (
        [name for name, inner in value.items() for name in (name, *_names_in(inner))] if isinstance(value, dict) else []
    )


@pytest.mark.parametrize("bad", ["a\x00b", "a\ud800b"])
def test_bad_unicode_in_any_text_field_of_any_route_is_refused_by_name(bad):
    requests = {endpoint.serializer for endpoint in ENDPOINTS.values()}
    bodies = [(request, put(bad)) for request in requests for put in _texts_in(request())]
    assert len(bodies) > 200

    for request, body in bodies:
        with pytest.raises(InvalidFields) as refusal:
            parse(request, body)
        path = ".".join(_names_in(body))
        errors = {name.replace("[0]", ""): problem for name, problem in refusal.value.errors.items()}
        assert errors[path].startswith("This holds a"), (request, path)


def test_a_time_that_is_none_or_an_end_before_its_start_is_refused(ana, bo):
    memory = ana.remember("Rent is due on the 3rd.")["id"]

    assert "as_of" in ana.post("recall", query="rent", as_of="banana", expect=400)["errors"]
    ana.get("calendar", since="2024-02-01", until="2024-01-01", expect=400)
    assert "expires_at" in ana.post("grants", to="bo", memory=memory, expires_at="2020-01-01", expect=400)["errors"]
    assert "expires_at" in ana.post("tokens", label="old", expires_at="2020-01-01", expect=400)["errors"]


def test_a_cursor_of_thousands_of_digits_is_refused(ana):
    assert "cursor" in ana.get("scopes", cursor="0" * 5000, expect=400)["errors"]

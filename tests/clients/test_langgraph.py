import asyncio
from typing import TypedDict

import pytest
from engram_client import Invalid
from engram_client.langgraph import EngramStore
from langgraph.graph import START, StateGraph
from langgraph.store.base import BaseStore
from langgraph.store.memory import InMemoryStore

LONG = " ".join(f"Shelf {number} of the cellar holds the jars from another summer." for number in range(20))


@pytest.fixture
def store(ana):
    return EngramStore(ana.api.using(project="shop"))


def test_it_answers_as_langgraphs_own_store_does(store):
    def exercise(store):
        store.put(("users", "1", "likes"), "food", {"text": "I love pizza", "stars": 5, "more": {"hot": True}})
        store.put(("users", "1", "likes"), "twin", {"text": "I love pizza", "stars": 2})
        store.put(("users", "10"), "food", {"text": "I love pizza", "stars": 3})
        store.put(("users", "1"), "long", {"text": LONG, "stars": 1})
        store.put(("users", "1"), "long", {"text": f"{LONG} One is empty.", "stars": 4})
        store.put(("flags",), "empty", {})
        store.put(("flags",), "gone", {"text": "I love pizza"})
        store.delete(("flags",), "gone")

        def found(*prefix, **options):
            return sorted(((i.namespace, i.key, i.value) for i in store.search(prefix, **options)), key=lambda i: i[:2])

        return [
            found(),
            found("users", "1"),
            found("users", filter={"stars": {"$gte": 3, "$lt": 5}}),
            found("users", filter={"more": {"hot": True}}),
            [len(found("users", limit=3, offset=offset)) for offset in (0, 3)],
            store.get(("flags",), "empty").value,
            store.get(("flags",), "gone"),
            store.list_namespaces(prefix=("users",), max_depth=2),
            store.list_namespaces(suffix=("*", "likes")),
        ]

    assert exercise(store) == exercise(InMemoryStore())


def test_a_graph_remembers_across_runs_and_finds_by_meaning(store):
    class State(TypedDict):
        said: str
        recalled: str

    async def respond(state: State, *, store: BaseStore):
        found = await store.asearch(("users", "1"), query=state["said"], limit=1)
        await store.aput(("users", "1"), state["said"], {"text": state["said"]})
        return {"recalled": found[0].value["text"] if found else ""}

    graph = StateGraph(State).add_node(respond).add_edge(START, "respond").compile(store=store)
    lines = ["My dog is called Biscuit.", "I work as a plumber.", "I moved to Lisbon.", "What is my dog's name?"]
    replies = [asyncio.run(graph.ainvoke({"said": said}))["recalled"] for said in lines]
    assert (replies[0], replies[-1]) == ("", lines[0])


def test_only_indexed_fields_are_searched_and_a_replaced_value_is_erased(store, ana):
    store.put(("a",), "1", {"title": "Kiln repair", "body": "Tomatoes"}, index=["title"])
    store.put(("a",), "2", {"title": "Kiln repair"}, index=False)
    first = store.get(("a",), "1")
    assert [(item.key, bool(item.score)) for item in store.search(("a",), query="kiln repair")] == [
        ("1", True),
        ("2", False),
    ]
    store.put(("a",), "1", {"title": "Roof repair"})
    second = store.get(("a",), "1")
    assert second.created_at == first.created_at < second.updated_at
    assert ana.texts() == {"Roof repair", "Stored item 2"}


def test_a_value_that_is_too_large_is_refused_and_the_old_one_stays(store):
    store.put(("a",), "1", {"text": "Small."})
    with pytest.raises(Invalid, match="larger than"):
        store.put(("a",), "1", {"text": "x" * 20_000})
    assert store.get(("a",), "1").value == {"text": "Small."}


def test_stores_in_two_places_are_apart(store, ana):
    at_home = EngramStore(ana.api)
    for each, text in ((store, "The kiln is at the shop."), (at_home, "The kiln is at home.")):
        each.put(("a",), "1", {"text": text})
    for each, text in ((store, "The kiln is at the shop."), (at_home, "The kiln is at home.")):
        assert [item.value["text"] for item in each.search(("a",), query="Where is the kiln at?")] == [text]


def test_each_subject_has_a_store_of_its_own(ana):
    service = ana.api.using(token=ana.api.create_token("app", service=True)["token"])
    first, second = (EngramStore(service.using(subject=name)) for name in ("Zoë", "zoë"))
    for text in ("Old.", "New."):
        first.put(("a",), "1", {"text": text})
    assert ([item.value for item in first.search(())], second.search(())) == ([{"text": "New."}], [])

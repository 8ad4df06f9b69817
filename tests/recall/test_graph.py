from recall import graph as walks

FRAUD, REFIT = "Fraud scores come from Kestrel.", "Kestrel is refit by Priya each month."
DESK, UNRELATED = "Ask Priya before booking Room 101.", "The newsletter goes out through Mailwren."


def texts(graph):
    return {memory["text"] for memory in graph["memories"]}


def names(graph):
    return {entity["name"]: len(entity["memories"]) for entity in graph["entities"]}


def test_the_graph_reaches_two_steps_from_a_memory_or_a_name(ana):
    start, *_ = [ana.remember(note)["id"] for note in (FRAUD, REFIT, DESK, UNRELATED)]
    for graph in (ana.get("graph", memory=start), ana.get("graph", entity="kestrel")):
        assert texts(graph) == {FRAUD, REFIT, DESK} and not graph["more"]
        assert names(graph) == {"Kestrel": 2, "Priya": 2, "Room 101": 1}
    assert UNRELATED in texts(ana.get("graph"))
    assert ana.get("graph", entity="Nobody") == {"memories": [], "entities": [], "more": False}
    ana.get("graph", memory=start, entity="Kestrel", expect=400)


def test_older_memories_are_found_in_the_index_by_either_spelling(ana, monkeypatch):
    monkeypatch.setattr(walks, "_LATEST", 0)
    notes = {"We moved the Checkout API to a new host.", "Restart checkout-api after each release."}
    for note in (*notes, "The checkout is slow, and so is the api."):
        ana.remember(note)
    for spelling in ("Checkout API", "checkout-api"):
        graph = ana.get("graph", entity=spelling)
        assert texts(graph) == notes and list(names(graph).values()) == [2]


def test_a_common_name_gives_a_bounded_picture_that_says_so(ana):
    ana.post("remember/batch", items=[{"note": f"We load Kestrel into Room {n}."} for n in range(100, 130)])
    graph = ana.get("graph", entity="Kestrel")
    assert len(graph["memories"]) == 12 and graph["more"]


def test_nothing_unreadable_joins_a_borrowers_graph_and_the_rest_is_logged(ana, bo):
    shared = [ana.remember(note, project="shop")["id"] for note in (FRAUD, DESK)]
    hidden = ana.remember(REFIT, project="shop", exposure="private")["id"]
    ana.grant(bo, project="shop")
    graph = bo.get("graph", entity="Kestrel")
    assert texts(graph) == {FRAUD} and names(graph) == {"Kestrel": 1} and not graph["more"]
    assert [(read["via"], read["memories"]) for read in ana.get("reads")["results"]] == [("graph", shared[:1])]
    bo.get("graph", memory=hidden, expect=404)

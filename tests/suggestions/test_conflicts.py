import pytest

OLD, NEW = "I work at Acme.", "I now work at Birch."


@pytest.fixture
def conflict(ana):
    ana.remember(OLD)
    ana.remember(NEW)
    return f"recaps/{ana.get('inbox')['results'][0]['id']}"


@pytest.mark.parametrize(("old", "new"), [(OLD, NEW), ("I love tea.", "I hate tea.")])
def test_a_contradiction_is_returned_and_filed_and_both_stay(ana, old, new):
    older = ana.remember(old)

    kept = ana.post("remember", note=new)

    assert [(memory["id"], memory["disputed_by"]) for memory in kept["conflicts"]] == [
        (older["id"], [kept["memories"][0]["id"]])
    ]
    assert ana.reads() == {old, new}
    assert ana.recall(old) == [new, old]
    assert ana.recall(old, limit=1) == [new]
    assert [memory["text"] for memory in ana.get("inbox", kind="conflict")["results"][0]["items"][0]["about"]] == [
        old,
        new,
    ]


@pytest.mark.parametrize(
    "pair",
    [
        ["Ana is CTO at Acme.", "Ana runs Acme's GitHub organization."],
        ["Room 101 has a projector.", "Room 102 has a projector."],
    ],
)
def test_compatible_facts_raise_nothing(ana, pair):
    assert [ana.post("remember", note=note)["conflicts"] for note in pair] == [[], []]


def test_the_inbox_shows_a_word_diff(ana, conflict):
    diff = ana.get(conflict)["items"][0]["diff"]

    assert [(run["change"], run["text"]) for run in diff if run["change"] != "same"] == [
        ("added", "now"),
        ("removed", "Acme."),
        ("added", "Birch."),
    ]


@pytest.mark.parametrize(
    ("verb", "choice", "left"),
    [("accept", {}, {NEW}), ("accept", {"keep": "older"}, {OLD}), ("reject", {}, {OLD, NEW})],
)
def test_the_owner_decides_and_can_undo(ana, conflict, verb, choice, left):
    ana.post(f"{conflict}/{verb}", **choice)
    assert {(m["text"], *m["disputed_by"]) for m in ana.get("memories")["results"]} == {(text,) for text in left}

    assert ana.post(f"{conflict}/undo")["status"] == "open"
    assert ana.recall(OLD) == [NEW, OLD]


def test_a_backdated_note_is_the_older_one(ana):
    ana.remember("Standup is at 10:15.")
    ana.remember("Standup is at 9:30.", occurred_at="2020-01-01")

    assert ana.recall("when is standup?")[0] == "Standup is at 10:15."


def test_another_users_or_projects_memory_is_no_conflict(ana, bo):
    ana.post("projects", name="other")
    bo.grant(ana, memory=bo.remember(OLD)["id"])
    ana.remember(OLD, project="other")

    assert ana.post("remember", note=NEW, project="shop")["conflicts"] == []


def test_a_token_hears_of_no_conflict_that_it_may_not_read(ana):
    ana.remember(OLD)
    bound = ana.with_token(project="shop")

    assert bound.post("remember", note=NEW)["conflicts"] == bound.get("inbox")["results"] == []
    assert ana.get("inbox/count")["total"] == 1


def test_a_borrower_does_not_learn_of_a_dispute_by_what_it_cannot_read(ana, bo):
    ana.grant(bo, memory=ana.remember(OLD)["id"])
    ana.remember(NEW)

    assert [(hit["text"], hit["disputed_by"]) for hit in bo.post("recall", query=OLD)["results"]] == [(OLD, [])]


def test_a_batchs_conflicts_make_one_entry(ana):
    notes = [OLD, NEW, "Standup is at 9:30.", "Standup is at 10:15."]
    ana.post("remember/batch", items=[{"note": note} for note in notes])

    assert [len(entry["items"]) for entry in ana.get("inbox")["results"]] == [2]


@pytest.mark.parametrize("way", ["erase", "retire"])
def test_a_conflict_leaves_the_inbox_with_either_memory(ana, conflict, way):
    path = f"memories/{ana.get('memories')['results'][1]['id']}"
    ana.delete(path) if way == "erase" else ana.post(f"{path}/retire")

    assert ana.get("inbox")["results"] == []


def test_a_conflict_returns_to_the_inbox_with_a_restored_memory(ana, conflict):
    path = f"memories/{ana.get('memories')['results'][1]['id']}"
    ana.post(f"{path}/retire")
    ana.post(f"{path}/restore")

    ana.post(f"{conflict}/accept")
    assert ana.reads() == {NEW}


def test_changing_back_makes_the_first_memory_the_newer(ana):
    first, second = "Standup is at 9:30.", "Standup is at 10:15."
    original = ana.remember(first)
    ana.remember(second)

    kept = ana.post("remember", note=first)

    assert (kept["memories"][0]["id"], [memory["text"] for memory in kept["conflicts"]]) == (original["id"], [second])
    assert ana.recall("when is standup?") == [first, second]
    assert ana.post("check", claim=first)["verdict"] == "supported"
    [entry] = ana.get("inbox")["results"]
    ana.post(f"recaps/{entry['id']}/accept")
    assert ana.reads() == {first}


def test_the_statements_of_one_note_do_not_dispute_each_other_anywhere_in_a_batch(ana):
    filler = "The garden has roses, tulips and a pond with many frogs. " * 10
    note = f"Standup is at 9:30.\n\n{filler}\n\nStandup is at 10:15."

    results = ana.post("remember/batch", items=[{"note": "Tea is good."}, {"note": note}])["results"]

    assert len(results[1]["memories"]) > 2
    assert results[1]["conflicts"] == []


def test_a_transferred_projects_conflicts_leave_its_former_owners_inbox(ana, bo):
    for note in (OLD, NEW):
        ana.remember(note, project="shop")

    bo.post(f"transfers/{ana.post('projects/shop/transfer', to='bo')['id']}/accept")

    assert ana.get("inbox")["results"] == []

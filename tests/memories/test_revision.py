import pytest
from django.utils import timezone

OLD, NEW = "The API listens on port 8080.", "The API listens on port 9090."


@pytest.fixture
def old(ana):
    return ana.remember(OLD, project="shop", context="s1", exposure="project", commitment="decided", tags=["net"])


def test_a_correction_retires_the_old_and_inherits_its_place_wherever_the_caller_works(ana, old):
    ana.post("projects", name="other")
    ana.post("contexts/s1/close")

    kept = ana.in_session(project="other").post(f"memories/{old['id']}/correct", note=NEW)

    [new] = kept["memories"]
    assert all(new[field] == old[field] for field in ("project", "context", "exposure", "commitment", "tags"))
    assert (kept["conflicts"], ana.recall("API port"), ana.reads(status="retired")) == ([], [NEW], {OLD})
    assert ana.get(f"memories/{old['id']}")["activation"] < old["activation"]
    ana.post(f"memories/{old['id']}/correct", note="Again.", expect=409)


def test_history_and_as_of_tell_what_was_believed_when(ana, old):
    before, between = "2020-01-01", timezone.now().isoformat()
    new = ana.remember(NEW, supersedes=old["id"])

    assert [ana.recall("API port", as_of=at) for at in (before, between, timezone.now().isoformat())] == [
        [],
        [OLD],
        [NEW],
    ]
    first, second = ana.get(f"memories/{new['id']}/history")["versions"]
    assert (first["text"], first["superseded_by"], second["held_until"]) == (OLD, new["id"], None)
    assert first["held_until"] == second["held_from"]
    [revision] = ana.get("timeline")["results"]
    assert (revision["memory"]["text"], revision["successor"]["text"]) == (OLD, NEW)
    ana.post("recall", query="port", as_of="banana", expect=400)


def test_dated_beliefs_are_held_from_their_own_dates(ana):
    first = ana.remember("I live in Porto.", occurred_at="2019-01-01")
    ana.post(f"memories/{first['id']}/correct", note="I live in Ghent.", occurred_at="2022-01-01")

    assert [ana.recall("where do I live", as_of=f"{year}-06-01") for year in (2020, 2023)] == [
        ["I live in Porto."],
        ["I live in Ghent."],
    ]


def test_retiring_can_be_undone_and_every_transition_is_kept(ana, old):
    path = f"memories/{old['id']}"
    assert ana.post(f"{path}/retire")["status"] == "retired"
    while_retired = timezone.now().isoformat()
    assert ana.reads() == set()

    assert ana.post(f"{path}/restore")["status"] == "active"

    assert (ana.reads(), ana.recall("API port", as_of=while_retired)) == ({OLD}, [])
    assert [change["event"] for change in ana.get(f"{path}/history")["results"]] == ["learned", "retired", "restored"]


def test_no_grant_reaches_the_past(ana, bo, old):
    ana.grant(bo, project="shop")
    then = timezone.now().isoformat()
    new = ana.remember(NEW, supersedes=old["id"])

    assert (bo.reads(), bo.reads(status="retired"), bo.recall("API port", as_of=then)) == ({NEW}, set(), [])
    assert bo.get("timeline")["results"] == []
    bo.get(f"memories/{old['id']}", expect=404)
    bo.get(f"memories/{new['id']}/history", expect=404)
    for verb, body in [("correct", {"note": "x"}), ("retire", {}), ("feedback", {"signal": "negative"})]:
        bo.post(f"memories/{new['id']}/{verb}", **body, expect=403)


@pytest.mark.parametrize(("keep_grants", "affected", "readable"), [(False, ["bo"], set()), (True, [], {NEW})])
def test_a_grant_on_the_old_memory_passes_only_if_the_owner_says_so(ana, bo, old, keep_grants, affected, readable):
    ana.grant(bo, memory=old["id"])

    assert ana.post(f"memories/{old['id']}/correct", note=NEW, keep_grants=keep_grants)["affected"] == affected
    assert bo.reads() == readable


def test_the_old_belief_stands_until_the_new_one_is_derived(ana, old, monkeypatch):
    monkeypatch.setattr("memories.index.writing._insert", lambda *arguments: 1 / 0)

    ana.post(f"memories/{old['id']}/correct", note=NEW, expect=202)

    assert ana.reads() == {OLD}


def test_a_correction_keeps_a_chosen_type_and_takes_an_exposure(ana):
    old = ana.remember(OLD, project="shop", type="behavioral")

    [new] = ana.post(f"memories/{old['id']}/correct", note=NEW, exposure="private")["memories"]

    assert (new["type"], new["exposure"]) == ("behavioral", "private")


def test_a_correction_that_repeats_a_locked_memory_does_not_unlock_it(ana):
    ana.remember(NEW, commitment="locked")

    assert ana.remember(NEW, supersedes=ana.remember(OLD)["id"])["commitment"] == "locked"


def test_a_history_is_paged_from_its_latest_change(ana, old):
    for verb in ("retire", "restore"):
        ana.post(f"memories/{old['id']}/{verb}")

    latest = ana.get(f"memories/{old['id']}/history", limit=2)
    earlier = ana.get(latest["next"])

    assert [change["event"] for change in earlier["results"] + latest["results"]] == ["learned", "retired", "restored"]
    assert earlier["next"] is None
    ana.get(f"memories/{old['id']}/history", cursor="banana", expect=400)

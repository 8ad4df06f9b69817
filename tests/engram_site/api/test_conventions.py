"""What a program may assume of every route."""

import pytest


def test_a_pages_next_serves_as_the_cursor(ana):
    for note in ("Tea.", "Milk."):
        ana.remember(note)

    following = ana.get("memories", limit=1)["next"]

    assert [memory["text"] for memory in ana.get("memories", cursor=following)["results"]] == ["Tea."]


def test_a_batch_takes_a_place_and_exposure_for_all_its_items(ana):
    items = [{"note": "Tea."}, {"note": "Milk.", "project": "home"}]

    results = ana.post("remember/batch", items=items, project="shop", exposure="private")["results"]

    kept = [(memory["project"], memory["exposure"]) for result in results for memory in result["memories"]]
    assert kept == [("shop", "private"), (None, "private")]


@pytest.mark.parametrize("at", ["1000-01-01T00:00:00+14:00", "9000-12-31T23:59:59-12:00"])
def test_the_furthest_times_are_kept_and_recalled(ana, at):
    old = ana.remember("Tea was served yesterday and is due next year.", occurred_at=at)
    ana.post(f"memories/{old['id']}/correct", note="Tea is off.", occurred_at=at, expect=201)

    assert ana.recall("tea") == ["Tea is off."]
    assert ana.post("recall", query="tea", as_of=at)["confidence"]


@pytest.mark.parametrize("note", ["\u200b", "\ufeff\u200b \xad", "---", "\x1c"])
def test_a_note_of_no_words_is_kept_or_refused_but_never_lost(ana, note):
    reply = ana.send("POST", "remember", {"note": note})

    assert reply.status_code == 400 or (reply.status_code == 201 and reply.json()["memories"])

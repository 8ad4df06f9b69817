from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.utils import timezone

from suggestions.tasks import archive_nominations
from tests.cast import Caller, person
from tests.tables import tables_holding

ONE, TWO = "Retries use jitter, says the kingfisher report.", "The queue is drained at midnight."


@pytest.fixture
def recap(scout):
    return scout.post("suggest", items=[{"note": ONE, "evidence": "retry.py line 9", "tags": ["found"]}, TWO])


def test_a_candidate_is_only_in_its_senders_and_recipients_inbox(ana, bo, scout, recap):
    [entry] = ana.get("inbox")["results"]
    assert (entry["sender"], entry["items"][0]["note"], entry["items"][0]["evidence"]) == (
        "scout",
        ONE,
        "retry.py line 9",
    )
    assert scout.get("inbox", sent=True)["results"][0]["items"][0]["note"] == ONE
    assert ana.get("inbox/count") == {"total": 1, "by_kind": {"recap": 1}}

    assert ana.recall(ONE) == scout.recall(ONE) == scout.get("inbox")["results"] == bo.get("inbox")["results"] == []
    assert tables_holding(ana, "kingfisher") == {"suggestions_item"}
    bo.get(f"recaps/{recap['id']}", expect=404)


def test_on_accept_the_recipient_owns_it_and_the_agent_keeps_a_revocable_grant(ana, scout, recap):
    first, _ = ana.post(f"recaps/{recap['id']}/accept")["memories"]

    assert (first["owner"], first["exposure"], first["importance"], first["tags"]) == ("ana", "private", 0.6, ["found"])
    assert ana.reads() == scout.reads() == {ONE, TWO}
    assert [change["status"] for change in ana.get(f"memories/{first['id']}/history")["results"]] == [
        "candidate",
        "active",
    ]
    for grant in ana.get("grants")["results"]:
        ana.delete(f"grants/{grant['id']}")
    assert scout.reads() == set()


def test_only_the_recipient_decides_and_only_once(ana, bo, scout, recap):
    path = f"recaps/{recap['id']}"
    scout.post(f"{path}/accept", expect=403)
    bo.post(f"{path}/reject", expect=404)
    ana.with_token(abilities=["recall", "write"]).post(f"{path}/accept", expect=403)

    ana.post(f"{path}/reject")

    assert ana.post(f"{path}/accept", expect=409)["code"] == "already_decided"
    assert (ana.reads(), ana.get("inbox")["results"], tables_holding(ana, "kingfisher")) == (set(), [], set())


def test_items_are_decided_one_by_one_and_an_edit_carries_no_grant(ana, scout, recap):
    path, (first, second) = f"recaps/{recap['id']}", recap["items"]

    edited = ana.post(
        f"{path}/accept", items=[{"id": first["id"], "note": "Retries use full jitter.", "commitment": "locked"}]
    )

    assert (edited["memories"][0]["commitment"], edited["recap"]["status"]) == ("locked", "open")
    assert scout.reads() == set()
    assert "full jitter" not in str(scout.get(path))
    ana.post(f"{path}/accept", items=[first["id"]], expect=409)
    ana.post(f"{path}/accept", items=[second["id"], second["id"]], expect=409)
    assert ana.post(f"{path}/reject", items=[second["id"]])["status"] == "decided"


def test_an_item_that_merges_into_an_existing_memory_carries_no_grant(ana, scout, recap):
    existing = ana.remember(TWO)

    assert existing["id"] in [memory["id"] for memory in ana.post(f"recaps/{recap['id']}/accept")["memories"]]
    assert scout.reads() == {ONE}


@pytest.mark.parametrize("field", [{"exposure": "project"}, {"commitment": "locked"}, {"supersedes": "x"}])
def test_the_sender_never_sets_exposure_or_commitment(scout, field):
    scout.post("suggest", items=[{"note": ONE, **field}], expect=400)


def test_a_tasks_suggestions_arrive_in_the_inbox_and_its_grant_is_pinned_to_the_project(ana):
    task = ana.post("tasks", name="Review", project="shop")
    worker = Caller(task["token"], task["agent"])
    recap_id = worker.post(f"tasks/{task['id']}/result", result="Done.", suggest=[ONE])["recap"]

    [memory] = ana.post(f"recaps/{recap_id}/accept")["memories"]

    assert (memory["project"], memory["context"], worker.reads()) == ("shop", None, {ONE})
    assert ana.get("grants")["results"][0]["pin_project"] == "shop"


def test_what_a_closed_task_suggested_can_still_be_accepted(ana):
    task = ana.post("tasks", name="Review")
    recap_id = Caller(task["token"], "").post(f"tasks/{task['id']}/result", result="", suggest=[ONE])["recap"]
    ana.post(f"tasks/{task['id']}/close")

    ana.post(f"recaps/{recap_id}/accept")

    assert (ana.reads(), ana.get("grants")["results"]) == ({ONE}, [])


def test_an_agent_suggests_only_to_those_it_is_connected_to_and_a_person_to_anyone(ana, bo, scout):
    assert scout.post("suggest", items=[ONE], to="bo", expect=403)["code"] == "not_connected"
    assert scout.agent("helper").post("suggest", items=[ONE])["to"] == "scout"
    bo.grant(scout, memory=bo.remember("A fact.")["id"])
    scout.post("suggest", items=[ONE], to="bo")

    recap = ana.post("suggest", items=[TWO], to="bo", project="shop")
    [memory] = bo.post(f"recaps/{recap['id']}/accept")["memories"]

    assert (bo.get(f"recaps/{recap['id']}")["project"], memory["project"]) == (None, None)
    assert ana.reads() == set()


def test_senders_are_rate_limited_and_can_be_muted(ana, scout, settings):
    settings.ENGRAM_SUGGESTIONS_PER_HOUR = 1
    helper = scout.agent("helper")
    ana.post("mutes", name="scout")
    for sender in (scout, helper):
        assert sender.post("suggest", items=[ONE], to="ana", expect=403)["code"] == "muted"

    assert ana.delete("mutes/scout") == {"muted": []}
    scout.post("suggest", items=[ONE])
    scout.post("suggest", items=[TWO], expect=429)


def test_a_likely_secret_is_flagged(scout):
    items = scout.post("suggest", items=["The key is AKIA" + "B" * 16, TWO])["items"]

    assert [item["likely_secret"] for item in items] == [True, False]


def test_filters_and_bulk_decisions(ana, bo, recap):
    other = bo.post("suggest", items=["From Bo."], to="ana")
    assert [entry["id"] for entry in ana.get("inbox", sender="bo")["results"]] == [other["id"]]
    assert ana.get("inbox", kind="conflict")["results"] == ana.get("inbox", project="shop")["results"] == []

    assert ana.post("inbox/decide", recaps=[recap["id"], other["id"]], decision="accept") == {"decided": 2}

    assert ana.reads() == {ONE, TWO, "From Bo."}
    assert len(ana.get("inbox", status="decided")["results"]) == 2


def test_a_long_entry_is_abridged_with_its_waiting_items_first(ana, recap):
    ana.post(f"recaps/{recap['id']}/accept", items=[recap["items"][0]["id"]])

    [entry] = ana.get("inbox", most_items=1)["results"]

    assert (entry["item_count"], [item["note"] for item in entry["items"]]) == (2, [TWO])


def test_a_bound_token_sees_only_its_own_places_entries(ana, recap):
    bound = ana.with_token(project="shop")

    assert bound.get("inbox")["results"] == []
    bound.post(f"recaps/{recap['id']}/accept", expect=404)


def test_erasing_a_memory_erases_the_suggestions_that_quote_it(ana, scout):
    memory = ana.remember(ONE)
    scout.post("suggest", items=[{"note": "A conclusion.", "evidence": f"You said: {ONE}"}, TWO])

    ana.delete(f"memories/{memory['id']}")

    assert tables_holding(ana, "kingfisher") == set()
    assert [item["note"] for item in ana.get("inbox")["results"][0]["items"]] == [TWO]


def test_engrams_own_nominations_are_archived_after_thirty_days(ana, recap):
    ana.remember("Standup is at 9:30.")
    ana.remember("Standup is at 10:15.")
    assert ana.get("inbox/count")["total"] == 2

    with time_machine.travel(timezone.now() + timedelta(days=31)):
        archive_nominations()

    assert ana.get("inbox/count")["by_kind"] == {"recap": 1}


def test_two_concurrent_accepts_make_one_set_of_memories(transactional_db):
    ana = person("ana")
    recap = ana.agent("scout").post("suggest", items=[ONE, TWO])

    def accept(_):
        try:
            return Caller(ana.token, "ana").send("POST", f"recaps/{recap['id']}/accept").status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(accept, range(2))) == [200, 409]
    assert [len(memory["provenance"]["sources"]) for memory in ana.get("memories")["results"]] == [1, 1]


def test_accepting_says_who_can_read_it_and_what_it_contradicts(ana, bo, scout):
    ana.grant(bo, project="shop")
    ana.remember("Standup is at 9:30.")
    recap = scout.post("suggest", items=["Standup is at 10:15."])

    accepted = ana.post(f"recaps/{recap['id']}/accept", project="shop", context="s1", exposure="project")

    assert accepted["visible_to"] == ["ana", "bo", "scout"]
    assert [memory["text"] for memory in accepted["conflicts"]] == ["Standup is at 9:30."]
    assert accepted["memories"][0]["context"] == "s1"


def test_the_inbox_is_filtered_by_context(ana, recap):
    here = ana.post("suggest", items=[ONE], context="s1")

    assert [entry["id"] for entry in ana.get("inbox", context="s1")["results"]] == [here["id"]]


def test_a_bound_token_that_lost_its_place_cannot_accept_into_home(ana, bo):
    grant = ana.grant(bo, project="shop")
    bound, recap = bo.with_token(project="shop"), ana.post("suggest", items=[ONE], to="bo", project="shop")
    ana.delete(f"grants/{grant['id']}")

    assert bound.send("POST", f"recaps/{recap['id']}/accept").status_code in (401, 404)
    assert bo.reads() == set()

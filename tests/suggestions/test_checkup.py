from datetime import timedelta

import numpy as np
import pytest
import time_machine
from django.utils import timezone

from accounts.secrets import organization_of
from memories.tasks import apply_uses
from suggestions.checkup.likeness import alike_pairs
from suggestions.checkup.tasks import run_checkup, schedule_checkups
from suggestions.tasks import archive_nominations
from tests.tables import tables_holding

FULLER, PLAIN = "The billing service uses PostgreSQL 16 in production.", "The billing service uses PostgreSQL 16."
RULE = "Always write a failing test first."


def check_up(owner):
    """The new pending items, by action, each with its entry's path."""
    run_checkup(organization_of(owner.token), owner.post("checkups", expect=202)["id"])
    return {
        item["action"]: (f"recaps/{entry['id']}", item)
        for entry in owner.get("inbox")["results"]
        for item in entry["items"]
        if item["status"] == "pending"
    }


def state(owner):
    return [(m["text"], m["status"], m["tags"]) for m in owner.get("memories", limit=200)["results"]]


def applied_and_undone(owner, action):
    """Checks that nominating changes nothing and undoing restores all. Yields while the fix is applied."""
    before = state(owner)
    path, item = check_up(owner)[action]
    assert state(owner) == before
    assert "Leave it" in owner.browser().get(f"/inbox/{path.partition('/')[2]}").text
    owner.post(f"{path}/accept", items=[item["id"]])
    yield item
    owner.post(f"{path}/undo", items=[item["id"]])
    assert state(owner) == before


def test_a_duplicate_is_merged_into_the_fuller_memory(ana):
    ana.remember(PLAIN, tags=["db"])
    ana.remember(FULLER)

    for _ in applied_and_undone(ana, "merge"):
        assert state(ana) == [(FULLER, "active", ["db"])]


@pytest.mark.parametrize("difference", ["exposure", "grant", "number"])
def test_memories_with_other_audiences_or_values_are_never_merged(ana, bo, difference):
    ana.remember(FULLER, project="shop")
    text = PLAIN.replace("16", "15") if difference == "number" else PLAIN
    second = ana.remember(text, project="shop", exposure="private" if difference == "exposure" else "project")
    if difference == "grant":
        ana.grant(bo, memory=second["id"])

    assert "merge" not in check_up(ana)


def test_a_merge_is_refused_if_the_audiences_have_parted_since(ana, bo):
    first, _ = ana.remember(PLAIN), ana.remember(FULLER)
    path, _ = check_up(ana)["merge"]
    ana.grant(bo, memory=first["id"])

    assert ana.post(f"{path}/accept", expect=409)["code"] == "different_audiences"


def test_a_conflict_that_no_write_saw_is_found_and_a_rejected_one_is_not_raised_again(ana):
    old = ana.remember("Standup is at 9:30.")
    ana.post(f"memories/{old['id']}/retire")
    ana.remember("Standup is at 10:15.")
    ana.post(f"memories/{old['id']}/restore")

    path, _ = check_up(ana)["supersede"]
    ana.post(f"{path}/reject")

    assert check_up(ana) == {}


def test_a_promoted_principle_is_private_shown_once_and_its_originals_keep_their_grants(ana, bo):
    for project in ("shop", "other", "third"):
        ana.send("POST", "projects", {"name": project})
    for project in ("shop", "other"):
        ana.remember(RULE, project=project, type="behavioral")
    ana.grant(bo, project="shop")

    for _ in applied_and_undone(ana, "promote"):
        [hit] = ana.post("recall", query="write a failing test")["results"]
        assert (hit["project"], hit["exposure"]) == (None, "private")
        assert [ana.post("brief", project=project)["text"].count(RULE) for project in ("shop", "third")] == [1, 1]
        assert [hit["project"] for hit in bo.post("recall", query="write a failing test")["results"]] == ["shop"]


def test_an_alias_lets_one_name_find_the_other_and_is_erased_with_its_memory(ana):
    ana.remember("Payroll is run by Quantum Xylophone Zone.")
    short = ana.remember("The invoice from QXZ is due on Monday.")

    def score_of_long_name():
        return sum(hit["score"] for hit in ana.post("recall", query="QXZ")["results"] if hit["id"] != short["id"])

    for item in applied_and_undone(ana, "alias"):
        assert item["detail"]["names"] == ["Quantum Xylophone Zone", "QXZ"]
        joined = score_of_long_name()
    assert joined > 2 * score_of_long_name()

    ana.post(f"{check_up(ana)['alias'][0]}/accept")
    ana.delete(f"memories/{short['id']}")
    assert tables_holding(ana, "QXZ") == set()


@pytest.fixture
def mainland(ana):
    ana.post(
        "remember/batch", items=[{"note": f"Kafka topic t{n} carries the events of queue q{n}."} for n in range(20)]
    )


def test_a_topic_with_no_article_gets_one_started(ana, mainland):
    for item in applied_and_undone(ana, "article"):
        assert [article["title"] for article in ana.get("artifacts")["results"]] == item["detail"]["names"] == ["Kafka"]
        check_up(ana)
        assert [checkup["vitals"]["coverage"] for checkup in ana.get("health")["checkups"]] == [1, 0]
    assert ana.get("artifacts")["results"] == []


def test_an_island_is_tagged_with_the_nearest_topic(ana, mainland):
    for note in ("RabbitMQ holds the mail queue.", "Ottoline restarts RabbitMQ."):
        ana.remember(note)

    for _ in applied_and_undone(ana, "connect"):
        assert len(ana.reads(tags="Kafka")) == 2


@pytest.mark.parametrize(("action", "uses", "days"), [("unrecalled", 0, 91), ("stale", 1, 181)])
def test_a_neglected_note_can_be_retired_and_a_locked_one_is_left_alone(ana, action, uses, days):
    ana.remember(RULE)
    ana.remember(PLAIN, commitment="locked")
    for _ in range(uses):
        ana.recall(RULE)
    apply_uses()
    assert check_up(ana) == {}

    with time_machine.travel(timezone.now() + timedelta(days=days)):
        for _ in applied_and_undone(ana, action):
            assert ana.reads() == {PLAIN}


def test_a_checkup_looks_at_nothing_borrowed(ana, bo):
    ana.remember(FULLER)
    bo.grant(ana, memory=bo.remember(PLAIN)["id"])

    assert check_up(ana) == {}
    assert ana.get("health")["checkups"][0]["vitals"]["memories"] == 1


def test_checkups_are_scheduled_weekly_for_those_who_have_memories(ana, bo):
    ana.remember(RULE)
    schedule_checkups()
    assert ana.get("health")["checkups"] == []

    with time_machine.travel(timezone.now() + timedelta(days=8)):
        schedule_checkups()
        [waiting] = ana.get("health")["checkups"]
        run_checkup(organization_of(ana.token), waiting["id"])
        schedule_checkups()

        assert ([c["vitals"]["memories"] for c in ana.get("health")["checkups"]], bo.get("health")["checkups"]) == (
            [1],
            [],
        )
        assert "Nothing needs your attention" in ana.browser().get("/health").text


def test_near_twins_are_found_among_thousands_without_comparing_all():
    random = np.random.default_rng(1)
    originals = random.normal(size=(3000, 96))
    vectors = np.vstack([originals, originals[:100] + 0.2 * random.normal(size=(100, 96))])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)

    found = {(earlier, later) for earlier, later, _ in alike_pairs(vectors.astype(np.float16))}

    assert len(found & {(n, 3000 + n) for n in range(100)}) >= 97


def test_a_late_nomination_is_not_archived_with_an_early_one(ana):
    start = timezone.now()
    for day, note in ((0, RULE), (28, PLAIN)):
        with time_machine.travel(start + timedelta(days=day)):
            ana.remember(note)
    for day in (91, 119):
        with time_machine.travel(start + timedelta(days=day)):
            check_up(ana)

    with time_machine.travel(start + timedelta(days=122)):
        archive_nominations()

    [entry] = ana.get("inbox")["results"]
    assert [item["about"][0]["text"] for item in entry["items"]] == [PLAIN]


def test_a_locked_original_keeps_its_place_in_a_brief_after_a_promotion(ana):
    ana.post("projects", name="other")
    original, _ = (ana.remember(RULE, project=project, type="behavioral") for project in ("shop", "other"))
    ana.post(f"{check_up(ana)['promote'][0]}/accept")

    ana.patch(f"memories/{original['id']}", commitment="locked")

    assert ana.post("brief", project="shop")["directives"][0]["id"] == original["id"]

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from sharing.tasks import sweep_expired
from tests.tables import tables_holding

NOTE = "Stopped at the flaky refund test, marker kingfisher."
FACT = "Refunds are sent nightly."


@pytest.fixture
def fact(ana):
    return ana.remember(FACT, project="shop", commitment="exploring")


def test_the_recipient_recalls_a_snapshot_as_borrowed_and_the_sender_gains_nothing(ana, bo, fact):
    ana.post("handoffs", to="bo", memories=[fact["id"]], notes=[NOTE])

    hit = bo.post("recall", query="flaky refund test")["results"][0]
    assert (hit["text"], hit["borrowed"], hit["snapshot"], hit["owner"]) == (NOTE, True, True, "ana")
    assert (bo.reads(), ana.reads()) == ({FACT, NOTE}, {FACT})
    bo.get(f"memories/{fact['id']}", expect=404)


def test_later_edits_never_show(ana, bo, fact):
    [copy] = ana.post("handoffs", to="bo", memories=[fact["id"]])["memories"]

    ana.patch(f"memories/{fact['id']}", commitment="locked")

    assert bo.get(f"memories/{copy}")["commitment"] == "exploring"


def test_it_cannot_be_changed_or_passed_on(ana, bo, scout, fact):
    [copy] = ana.post("handoffs", to="scout", memories=[fact["id"]])["memories"]

    scout.post("handoffs", to="bo", memories=[copy], expect=403)
    scout.post("grants", to="bo", memory=copy, expect=403)
    scout.post("tasks", name="t", memories=[copy], expect=403)
    scout.delete(f"memories/{copy}", expect=403)
    ana.post("grants", to="bo", memory=copy, expect=404)


def test_a_project_grant_does_not_reach_it(ana, bo, scout):
    ana.grant(bo, project="shop")
    ana.in_session(project="shop").post("handoffs", to="scout", notes=[NOTE])

    assert (bo.reads(), scout.reads()) == (set(), {NOTE})


def test_it_ends_after_ten_minutes_and_the_sweep_erases_it(ana, bo):
    ana.post("handoffs", to="bo", notes=NOTE)
    started = timezone.now()

    with time_machine.travel(started + timedelta(minutes=9)):
        sweep_expired()
        assert bo.reads() == {NOTE}
    with time_machine.travel(started + timedelta(minutes=10)):
        assert (bo.reads(), ana.get("handoffs")["results"]) == (set(), [])
        sweep_expired()
    assert tables_holding(ana, "kingfisher") == set()


def test_it_lasts_a_day_at_most_and_holds_something(ana, bo):
    ana.post("handoffs", to="bo", notes=[NOTE], ttl_seconds=86_401, expect=400)
    ana.post("handoffs", to="bo", expect=400)


@pytest.mark.parametrize("route", ["handoffs", "grants"])
def test_revoking_erases_it(ana, bo, route):
    handoff = ana.post("handoffs", to="bo", notes=[NOTE])
    bo.delete(f"{route}/{handoff['id']}", expect=404)

    ana.delete(f"{route}/{handoff['id']}")

    assert (bo.reads(), tables_holding(ana, "kingfisher")) == (set(), set())


def test_with_a_context_it_is_pinned_for_an_agent_and_ends_for_all_when_that_closes(ana, bo, scout):
    for name in ("bo", "scout"):
        ana.post("handoffs", to=name, notes=[NOTE], context="s1")
    context = ana.get("contexts/s1")["id"]
    assert (bo.reads(), scout.reads(), scout.reads(context=context)) == ({NOTE}, set(), {NOTE})

    ana.post("contexts/s1/close")

    assert (bo.reads(), tables_holding(ana, "kingfisher")) == (set(), set())

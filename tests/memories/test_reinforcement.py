from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.db import connection
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from memories import strength
from memories.models import Memory
from memories.reinforcement import record_use
from memories.tasks import apply_uses, let_fade
from tests.cast import person

FACT = "The boiler key hangs behind the pantry door."
START = datetime(2030, 1, 1, tzinfo=UTC)
hours = st.lists(st.integers(0, 24 * 400), max_size=80)


def later(**delta):
    return time_machine.travel(timezone.now() + timedelta(**delta))


def current(owner, memory):
    apply_uses()
    return owner.get(f"memories/{memory['id']}")


@pytest.fixture
def memory(ana):
    return ana.remember(FACT, project="shop")


@given(st.floats(0, 0.94), st.integers(1, 200))
def test_each_nudge_is_smaller_than_the_last_and_none_passes_the_ceiling(importance, nudges):
    step = 1
    for _ in range(nudges):
        raised = strength.nudged(importance)
        assert 0 < raised - importance < step
        assert raised <= 0.95
        importance, step = raised, raised - importance


@given(hours, st.integers(0, 1000))
def test_the_bounded_traces_follow_the_power_law_over_every_use(uses, days_after):
    times = [START + timedelta(hours=hour) for hour in uses]
    now = (max(times, default=START) + timedelta(days=days_after)).timestamp()
    exact = strength.strength([[at.timestamp(), 1] for at in [START, *times]], now)

    assert strength.strength(strength.used(strength.unused(START), times, first=False), now) == pytest.approx(
        exact, rel=0.03
    )


@given(hours, st.integers(0, 1000))
def test_a_negative_never_raises_activation_and_outweighs_a_positive(uses, days):
    traces = strength.used(strength.unused(START), [START + timedelta(hours=hour) for hour in uses], first=bool(uses))
    now = START + timedelta(days=days)
    lowered, before, raised = (
        strength.activation(strength.scaled(traces, f), now) for f in (strength.FAULT, 1, strength.PRAISE)
    )

    assert before - lowered > raised - before > 0
    assert strength.activation(traces, now, locked=True) == strength.activation(traces, START, locked=True)


def test_a_strong_recall_nudges_once_in_a_cooldown(ana, memory):
    for _ in range(3):
        ana.recall(FACT)
    used = current(ana, memory)
    assert used["importance"] == pytest.approx(0.725)
    assert used["activation"] > memory["activation"]

    with later(hours=6, seconds=1):
        ana.recall(FACT)
        assert current(ana, memory)["importance"] == pytest.approx(0.7475)


def test_a_thousand_recalls_across_two_workers_give_one_nudge(transactional_db, monkeypatch):
    monkeypatch.setattr("memories.reinforcement._ROWS_PER_STEP", 50)
    ana = person("ana")
    memory = ana.remember(FACT)
    with ana.tenant():
        serials = [Memory.objects.get().serial]
        for _ in range(1000):
            record_use(serials, close=serials, relied_on=serials)

    def work(_):
        apply_uses()
        connection.close()

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(work, range(2)))

    history = ana.get(f"memories/{memory['id']}/history")
    assert ([change["event"] for change in history["results"]], history["uses"]) == (["learned", "reinforced"], 1000)


def test_browsing_and_borrowers_move_nothing(ana, bo, memory):
    ana.grant(bo, project="shop")
    assert bo.recall(FACT) == ana.recall(FACT, browsing=True) == [FACT]
    assert FACT in bo.post("brief", task=FACT)["text"]
    ana.reads()

    assert current(ana, memory)["importance"] == 0.7
    assert ana.get(f"memories/{memory['id']}/history")["uses"] == 0


def test_feedback_moves_activation_and_the_faulted_recall_does_not_undo_it(ana, memory):
    path = f"memories/{memory['id']}/feedback"
    praised = ana.post(path, signal="positive")
    ana.recall(FACT)
    faulted = ana.post(path, signal="negative")

    assert current(ana, memory)["activation"] <= faulted["activation"] < memory["activation"] < praised["activation"]
    assert current(ana, memory)["importance"] == 0.7


@pytest.mark.parametrize("uses", [0, 1])
def test_a_once_used_memory_sleeps_after_about_ninety_days_and_a_good_match_wakes_it(ana, bo, memory, uses):
    ana.patch(f"memories/{memory['id']}", type="behavioral")
    ana.grant(bo, project="shop")
    for _ in range(uses):
        ana.recall(FACT)
    apply_uses()
    with later(days=80):
        let_fade()
        assert FACT in ana.post("brief", browsing=True)["text"]

    with later(days=100):
        let_fade()
        assert (current(ana, memory)["status"], ana.post("brief")["text"]) == ("dormant", "")
        assert [(hit["text"], hit["status"]) for hit in bo.post("recall", query=FACT)["results"]] == [(FACT, "active")]
        assert current(ana, memory)["status"] == "dormant"

        assert ana.recall("where is the boiler key?") == [FACT]
        assert current(ana, memory)["status"] == "active"
        let_fade()
        assert current(ana, memory)["status"] == "active"


def test_a_locked_memory_never_fades(ana, memory):
    ana.patch(f"memories/{memory['id']}", commitment="locked")

    with later(days=3650):
        let_fade()
        assert (current(ana, memory)["status"], current(ana, memory)["activation"]) == ("active", memory["activation"])


def test_a_popular_memory_never_outranks_a_clearly_more_relevant_one(ana):
    popular, rare = "The staging database is backed up weekly.", "The staging database password is in the team vault."
    for note in (popular, rare):
        ana.remember(note)
    for day in range(30):
        with later(days=day):
            ana.recall(popular, limit=1)
    apply_uses()

    assert ana.recall("where is the staging database password?")[0] == rare

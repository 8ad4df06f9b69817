"""Deciding, revising and the workers behind them collide without a deadlock."""

import pytest

from accounts.ids import new_id
from memories.tasks import apply_uses
from tests.access.races.interleaving import after_lock, before_commit
from tests.cast import Caller, person

pytestmark = pytest.mark.django_db(transaction=True)

OLD, NEW = "Standup is at 9:30.", "Standup is at 10:15."
REQUESTS = {
    "accept": ("POST", "recaps/{recap}/accept", None),
    "correct": ("POST", "memories/{old}/correct", {"note": "Standup is at 8:00."}),
    "contradict": ("POST", "remember", {"note": "Standup is at 11:45.", "project": "shop"}),
    "repeat": ("POST", "remember", {"note": OLD, "project": "shop"}),
    "retire": ("POST", "memories/{old}/retire", None),
    "erase": ("DELETE", "memories/{old}", None),
    "erase the project": ("DELETE", "projects/shop", None),
}
# The first request, the second, and how many of the first's locks come before the second starts.
DELICATE = [
    ("retire", "accept", 1),
    ("erase", "accept", 1),
    ("erase the project", "correct", 2),
    ("correct", "contradict", 1),
    ("correct", "contradict", 3),
    ("erase", "repeat", 1),
]


def collide(first, second, lock):
    ana = person("ana", f"org{new_id().hex}")
    ana.post("projects", name="shop")
    old, _ = (ana.remember(note, project="shop")["id"] for note in (OLD, NEW))
    ids = {"old": old, "recap": ana.get("inbox")["results"][0]["id"]}

    def sending(name):
        method, path, body = REQUESTS[name]
        return lambda: Caller(ana.token, "ana").send(method, path.format(**ids), body).status_code

    return after_lock(lock, sending(first), sending(second))


def test_delicate_collisions_end_cleanly():
    outcomes = {collision: collide(*collision) for collision in DELICATE}

    assert {c: statuses for c, (*statuses, paused) in outcomes.items() if max(statuses) >= 500 or not paused} == {}


def test_reinforcement_waits_for_nobody_and_loses_no_use():
    ana = person("ana")
    held, free = (
        f"memories/{ana.remember(note)['id']}" for note in ("Green tea is served at four.", "Milk is in the fridge.")
    )
    ana.recall("Green tea is served at four.", limit=1)
    ana.recall("Milk is in the fridge.", limit=1)

    before_commit(ana, lambda: ana.patch(held, tags=["tea"]), apply_uses)
    assert [ana.get(f"{path}/history")["uses"] for path in (held, free)] == [0, 1]

    apply_uses()
    assert [ana.get(f"{path}/history")["uses"] for path in (held, free)] == [1, 1]

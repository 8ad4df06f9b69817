"""Requests that collide get an answer or a refusal, never a deadlock or a server error."""

import os
import random
from functools import partial
from itertools import product

import pytest

from tests.access.races.interleaving import after_lock
from tests.access.races.stage import ENDING, REQUESTS, Stage

pytestmark = pytest.mark.django_db(transaction=True)

# The first request, the second, and how many of the first's locks come before the second starts.
DELICATE = [
    ("derive", "delete the context", 1),
    ("derive", "delete the project", 1),
    ("add a version", "delete the project", 1),
    ("add a version", "delete the context", 2),
    ("write in a task", "close the task", 1),
    ("grant a project", "delete the project", 1),
    ("lend", "delete the memory", 4),
    ("hand off", "delete the project", 4),
    ("hand off as an agent", "close the task", 2),
    ("delegate", "remove the agent", 2),
    ("close the task", "remove the agent", 1),
    ("end the hand-off", "delete the memory", 2),
    ("delete the memory", "delete the context", 1),
    ("delete the context", "close the context", 3),
    ("delete the project", "accept the transfer", 2),
]


def collide(first, second, lock):
    """The statuses, and whether the first request takes so many locks."""
    stage = Stage()
    *responses, paused = after_lock(lock, partial(REQUESTS[first], stage), partial(REQUESTS[second], stage))
    return [response.status_code for response in responses], paused


def test_delicate_collisions_end_cleanly():
    outcomes = {collision: collide(*collision) for collision in DELICATE}
    assert {c: statuses for c, (statuses, paused) in outcomes.items() if max(statuses) >= 500 or not paused} == {}


@pytest.mark.skipif("ENGRAM_COLLISIONS" not in os.environ, reason="Slow: set ENGRAM_COLLISIONS to how many to try")
def test_random_collisions_with_an_ending_end_cleanly():
    every = [c for c in product(REQUESTS, REQUESTS, range(1, 9)) if ENDING.keys() & set(c)]
    chosen = random.sample(every, min(len(every), int(os.environ["ENGRAM_COLLISIONS"])))
    outcomes = {collision: collide(*collision)[0] for collision in chosen}
    assert {collision: statuses for collision, statuses in outcomes.items() if max(statuses) >= 500} == {}

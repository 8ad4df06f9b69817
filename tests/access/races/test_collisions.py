"""Requests that collide get an answer or a refusal, never a deadlock or a server error."""

import os
from functools import partial
from itertools import count, product

import pytest

from tests.access.races.interleaving import after_lock
from tests.access.races.stage import ENDING, REQUESTS, Stage

pytestmark = pytest.mark.django_db(transaction=True)

# Each of these fails if one particular lock is missing or out of order.
DELICATE = []


def collide(first, second, lock):
    """The statuses, and whether the first request takes so many locks."""
    stage = Stage()
    *responses, paused = after_lock(lock, partial(REQUESTS[first], stage), partial(REQUESTS[second], stage))
    return [response.status_code for response in responses], paused


def test_delicate_collisions_end_cleanly():
    outcomes = {collision: collide(*collision) for collision in DELICATE}
    assert {c: statuses for c, (statuses, paused) in outcomes.items() if max(statuses) >= 500 or not paused} == {}


@pytest.mark.skipif(not os.environ.get("ENGRAM_EVERY_COLLISION"), reason="Takes minutes: set ENGRAM_EVERY_COLLISION=1")
def test_every_collision_with_an_ending_ends_cleanly():
    failed = {}
    for first, second in product(REQUESTS, repeat=2):
        for lock in count(1) if {first, second} & set(ENDING) else ():
            statuses, paused = collide(first, second, lock)
            if max(statuses) >= 500:
                failed[first, second, lock] = statuses
                print(first, second, lock, statuses, sep=", ", flush=True)
            if not paused:
                break
    assert failed == {}

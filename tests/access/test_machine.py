"""Engram against the reference model, on random histories."""

import ast
from collections import Counter
from pathlib import Path

import pytest

from sharing import audience, keys, places, readable
from tests.access import model
from tests.access.machine.run import Disagreement
from tests.access.machine.sharing import explore

pytestmark = pytest.mark.django_db

MUST_OCCUR = {
    *("memories", "exposure changes", "queued tasks run", "bound tokens", "sub-agents", "refusals"),
    *("unpinned grants", "pinned grants", "loans", "tasks", "hand-offs", "revocations", "expiries"),
    *("closings", "memories deleted", "places deleted", "pauses", "removals", "disablings", "transfers"),
    *("notes", "notes withheld", "proposals decided"),
    *("retirements", "comparisons that found a memory borrowed", "pages that showed a marker"),
}


def test_the_model_imports_nothing_from_engram():
    imports = [
        node for node in ast.walk(ast.parse(Path(model.__file__).read_text())) if "Import" in type(node).__name__
    ]
    assert {getattr(node, "module", None) for node in imports} == {"dataclasses", "math"}


def test_engram_agrees_with_the_model_after_every_step():
    tally = Counter()
    for seed in range(1, 6):
        tally += explore(seed=seed, runs=3 if seed == 1 else 2, steps_each=20)
        if not (missing := MUST_OCCUR - tally.keys()):
            break

    print(tally)
    assert missing == set()


def ignore_the_first_key(patch):
    patch.setitem(keys.REACH, "project", "{m}.project_id = {object} AND {m}.tier = 'lasting'")
    patch.setitem(keys.REACH, "context", "{m}.context_id = {object} AND {m}.tier = 'lasting'")


def ignore_pins(patch):
    patch.setattr(keys, "PINNED_HERE", "true")


def ignore_expiry(patch):
    patch.setattr(keys, "UNEXPIRED", "true")


def let_a_loan_outlive_its_grant(patch):
    patch.setattr(keys, "parent_covers_loan", lambda: "true")
    for module in ("actions.grants", "sharing.grants"):
        patch.setattr(f"{module}.end_grants", lambda grants: [grant.id for grant in grants if grant.delete()])


def let_superusers_through(patch):
    own = readable.reachable_own
    patch.setattr(readable, "reachable_own", lambda a: readable.Readable("true", {}, ()) if a.is_admin else own(a))


@pytest.fixture
def patch(monkeypatch):
    """The statements that are built once are built again with the fault, and again without it."""
    built = [value for module in (audience, places, readable) for value in vars(module).values()]
    caches = [value for value in built if hasattr(value, "cache_clear")]
    for cache in caches:
        cache.cache_clear()
    yield monkeypatch
    for cache in caches:
        cache.cache_clear()


@pytest.mark.parametrize(
    "plant", [ignore_the_first_key, ignore_pins, ignore_expiry, let_a_loan_outlive_its_grant, let_superusers_through]
)
def test_the_machine_catches_a_planted_fault(patch, plant):
    plant(patch)

    with pytest.raises(Disagreement, match=r"reads too much|visible_to is|can work in"):
        explore(seed=1, runs=20, steps_each=24, scanning=0)

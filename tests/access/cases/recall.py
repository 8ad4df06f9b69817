from accounts.sql import fetch
from memories.index import folding
from tests.access.replay.case import Case


def large_owner(scene):
    scene.monkeypatch.setattr(folding, "LARGE_OWNER", 2)
    scene.monkeypatch.setattr(folding, "LEAST_TO_FOLD", 1)
    # A table with deferred checks cannot be indexed.
    fetch("SET CONSTRAINTS ALL IMMEDIATE")
    return {}


CASES = [Case("TASK recall.tasks.fold_vectors", large_owner)]

"""Sends a handful of memories down each of the paths that a store of any size can take."""

import pytest

from accounts.secrets import organization_of
from accounts.sql import fetch
from memories.index import folding
from recall import candidates, gathering
from tests.cast import run_worker

__all__ = ["plan"]


@pytest.fixture(params=["whole store", "candidates"])
def plan(request, monkeypatch):
    if request.param == "candidates":
        monkeypatch.setattr(gathering, "SMALL_STORE", 0)


def fold_everything(caller, monkeypatch):
    """Put every vector into the graph, and search through it. Returns how many were folded."""
    for module, name in [(folding, "LARGE_OWNER"), (candidates, "EXACT_SCAN_UP_TO"), (gathering, "SMALL_STORE")]:
        monkeypatch.setattr(module, name, 0)
    monkeypatch.setattr(folding, "LEAST_TO_FOLD", 1)
    fetch("SET CONSTRAINTS ALL IMMEDIATE")  # a table with deferred checks cannot be indexed
    return sum(iter(lambda: folding.fold_step(organization_of(caller.token)), 0))


def keep(caller, notes, **fields):
    results = caller.post("remember/batch", items=[{"note": note, **fields} for note in notes])["results"]
    return [result["memories"][0] for result in results]


def talk(caller, context, lines, at="2024-03-05T10:00:00Z", **fields):
    """Record lines of the form "Speaker: text"."""
    messages = [{"speaker": name, "text": text, "at": at} for name, text in (line.split(": ", 1) for line in lines)]
    caller.post("conversations", context=context, messages=messages, **fields)
    run_worker()

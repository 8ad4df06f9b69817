from types import SimpleNamespace

import pytest

from actions import operator
from tests.cast import Caller

REMOTE = "git@git.example:acme/shop.git"


@pytest.fixture
def lead(ana):
    """Ana, with a token that approves."""
    return Caller(operator.add_token("ana", "acme", approve=True), "ana")


@pytest.fixture
def plant(admin, lead, scout):
    """Ana's workspace with every kind of scope, and a connected repository. Scout is in the crew."""

    def scope(kind, name, **fields):
        return lead.post("scopes", kind=kind, name=name, **fields)["id"]

    repository = admin.post("repositories", remote=REMOTE)["repository"]["id"]
    workspace = scope("workspace", "Platform")
    factory = scope("factory", "Checkout", parent=workspace)
    workflow = scope("workflow", "Review", parent=factory, repositories=[repository])
    worker = scope("worker", "scout", parent=factory)
    crew = scope("crew", "Night", parent=factory, members=[worker])
    return SimpleNamespace(
        organization="organization",
        workspace=workspace,
        factory=factory,
        repository=repository,
        workflow=workflow,
        crew=crew,
        worker=worker,
    )

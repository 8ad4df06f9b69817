"""Each route, tool, page and task has a case in tests/access/cases/, and each case holds against every caller."""

import pytest

from accounts.actor import Actor
from engram_site.api.routes import ENDPOINTS
from engram_site.celery import app
from engram_site.mcp.tools import TOOLS
from tests.access import ways
from tests.access.markers import markers_in
from tests.access.replay.case import EVERY_CALLER, Case, all_cases, topics
from tests.access.replay.listing import without_a_case
from tests.access.replay.replaying import Replay
from tests.access.replay.rows import rows_of, undone
from tests.access.replay.scene import Scene

pytestmark = pytest.mark.django_db

CASES = all_cases()
REQUESTS = [case for case in CASES if case.method != "TASK"]
TASKS = [case for case in CASES if case.method == "TASK"]


@pytest.fixture(scope="module")
def built_scene(django_db_setup, django_db_blocker):
    """Built once. Each test's changes are rolled back to it."""
    with django_db_blocker.unblock(), undone():
        scene = Scene()
        for topic in topics():
            if hasattr(topic, "furnish"):
                topic.furnish(scene)
        yield scene


@pytest.fixture
def scene(built_scene, monkeypatch):
    built_scene.monkeypatch = monkeypatch
    return built_scene


def test_every_url_and_task_has_a_case():
    assert without_a_case(CASES) == []


def test_a_route_without_a_case_is_named():
    gone = {"DELETE memories/{id}", "TASK sharing.tasks.sweep_expired"}
    assert gone <= set(without_a_case([case for case in CASES if case.route not in gone]))


@pytest.mark.parametrize("case", REQUESTS, ids=lambda case: case.route)
def test_a_route_serves_only_its_rightful_callers(scene, case):
    assert list(Replay(scene, case).faults()) == []


@pytest.mark.parametrize("name", TOOLS)
@pytest.mark.parametrize("oauth", [False, True], ids=["token", "oauth"])
def test_a_tool_serves_only_its_rightful_callers(scene, name, oauth):
    endpoint = TOOLS[name].endpoint
    cases = [case for case in CASES if case.route == f"{endpoint.method} {endpoint.path}"]
    assert cases, "The tool's endpoint has no case."
    for case in cases:
        with undone():
            assert list(Replay(scene, case, tool=name, oauth=oauth).faults()) == []


def test_an_oauth_token_opens_no_route_of_the_api(scene):
    token = scene.connector("owner")
    routes = {(endpoint.method, endpoint.path.replace("{id}", "1")) for endpoint in ENDPOINTS.values()}
    assert {ways.rest(token, method, path, {}).data["code"] for method, path in routes} == {"wrong_audience"}


@pytest.mark.parametrize("case", TASKS, ids=lambda case: case.path)
def test_a_task_stays_in_its_organization_and_widens_nothing(scene, case):
    app.loader.import_default_modules()
    task, arguments = app.tasks[case.path], case.request(scene)
    before, theirs = rows_of(scene.owner), rows_of(scene.stranger)
    if "organization_id" in arguments:
        task(**arguments | {"organization_id": scene.users["stranger"].organization_id})
        assert rows_of(scene.owner) == before

    returned = task(**arguments)

    assert rows_of(scene.owner) != before, "The case gave the task nothing to do."
    assert rows_of(scene.stranger) == theirs
    assert not markers_in(f"{arguments} {returned}"), "What passes through the broker holds ids alone."
    for role in EVERY_CALLER.split():
        shown = markers_in(ways.rest(scene.token(role), "GET", "memories", {"limit": 200}).whole)
        assert {word for word in shown if role not in scene.known_to[word]} == set()


def test_the_replay_catches_an_ignored_ability(scene, monkeypatch):
    monkeypatch.setattr(Actor, "require", lambda *arguments: None)
    case = Case("DELETE memories/{id}", lambda s: {"id": s.memory}, needs="erase")

    faults = "\n".join(Replay(scene, case).faults())

    assert "a token without erase was not refused" in faults
    assert "a refused caller changed" in faults


def test_the_replay_catches_a_leaked_name(scene, monkeypatch):
    monkeypatch.setattr("actions.showing.nameable", lambda actor, places: {place for place, _ in places})
    case = Case("GET memories", needs="recall", open_to=EVERY_CALLER)

    assert any(fault.startswith("borrower was shown") for fault in Replay(scene, case).faults())

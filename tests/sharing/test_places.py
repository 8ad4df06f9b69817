from uuid import uuid4

import pytest


@pytest.fixture
def worker(ana, scout):
    """An agent with memories in home and two projects, and one share of each kind."""
    for project in ("mine", "other"):
        scout.post("projects", name=project)
        scout.remember(f"own in {project}", project=project)
    scout.remember("own in home")
    ana.post("contexts", name="s1", project="shop")
    ana.grant(scout, memory=ana.remember("unpinned")["id"])
    ana.grant(scout, memory=ana.remember("unpinned in shop", project="shop")["id"])
    ana.grant(scout, memory=ana.remember("pinned to shop")["id"], pin_project="shop")
    ana.grant(scout, memory=ana.remember("pinned to s1")["id"], pin_context="s1")
    scout.remember("own in shop", project="shop")
    scout.s1 = ana.get("contexts/s1")["id"]
    scout.remember("own in s1", context=scout.s1)
    return scout


UNPINNED = {"unpinned", "unpinned in shop"}
OWN_IN_SHOP = {"own in shop", "own in s1"}
OWN = {"own in home", "own in mine", "own in other"} | OWN_IN_SHOP


def test_with_no_project_it_reads_all_its_own_and_unpinned_shares(worker):
    assert worker.reads() == OWN | UNPINNED


def test_in_a_project_it_reads_that_project_home_and_shares_pinned_there(worker):
    assert worker.reads(project="mine") == {"own in mine", "own in home"} | UNPINNED
    assert worker.reads(project="shop") == OWN_IN_SHOP | {"own in home", "pinned to shop"} | UNPINNED
    assert worker.in_session(project="shop").reads() == worker.reads(project="shop")


def test_a_project_includes_its_contexts(worker):
    assert worker.reads(context=worker.s1) == worker.reads(project="shop") | {"pinned to s1"}


def test_home_is_its_own_home_alone(worker):
    assert worker.reads(project="home") == {"own in home"}


def test_all_adds_its_other_projects_and_serves_recall_only(worker):
    session = worker.in_session(project="shop")

    assert "own in other" not in session.recall("own in other")
    assert "own in other" in session.recall("own in other", project="all")
    assert "pinned to shop" in session.recall("pinned to shop", project="all")
    assert "pinned to shop" not in worker.recall("pinned to shop", project="all")
    session.get("memories", project="all", expect=400)
    session.post("remember", note="Where?", project="all", expect=400)


def test_a_pinned_memory_exists_only_there_on_every_route(worker, ana):
    memory_id = ana.post("recall", query="pinned to shop")["results"][0]["id"]

    worker.get(f"memories/{memory_id}", project="shop")
    worker.get(f"memories/{memory_id}", expect=404)
    worker.delete(f"memories/{memory_id}", expect=404)
    assert memory_id not in str(worker.get("grants", received=True))


def test_a_project_binding_confines_reading(worker):
    bound, with_home = worker.with_token(project="shop"), worker.with_token(project="shop", include_home=True)

    assert bound.reads() == OWN_IN_SHOP | {"unpinned in shop", "pinned to shop"}
    assert with_home.reads() == bound.reads() | {"own in home"}
    assert with_home.reads(project="home") == {"own in home"}
    assert "own in other" not in bound.recall("own in other", project="all")
    for elsewhere in ("mine", "home"):
        bound.get("memories", project=elsewhere, expect=404)
        bound.in_session(project=elsewhere).get("memories", expect=404)


def test_a_context_binding_confines_reading(worker):
    assert worker.with_token(context=worker.s1).reads() == {"own in s1", "pinned to s1", "pinned to shop"}


def test_a_binding_confines_every_other_verb(ana, bo):
    outside = ana.remember("outside")
    grant = ana.grant(bo, memory=outside["id"])
    handoff = ana.post("handoffs", to="bo", memories=[outside["id"]])
    ana.post("projects", name="other")
    bound = ana.with_token(project="shop")

    assert bound.remember("inside")["project"] == "shop"
    bound.post("remember", note="x", project="other", expect=404)
    bound.post("remember", note="x", project="home", expect=404)
    bound.delete(f"memories/{outside['id']}", expect=404)
    bound.get(f"sources/{outside['provenance']['source']}/verbatim", expect=404)
    bound.post("grants", to="bo", memory=outside["id"], expect=404)
    bound.post("grants", to="bo", project="other", expect=404)
    bound.post("handoffs", to="bo", memories=[outside["id"]], expect=404)
    bound.post("tasks", name="t", memories=[outside["id"]], expect=404)
    bound.delete(f"grants/{grant['id']}", expect=404)
    bound.delete(f"grants/{handoff['id']}", expect=404)
    bound.delete("projects/other", expect=404)
    bound.post("projects", name="new", expect=403)
    assert bound.get("grants")["results"] == bound.get("handoffs")["results"] == []
    assert [project["name"] for project in bound.get("projects")["results"]] == ["shop"]


def test_a_context_binding_does_not_reach_its_project(ana, bo):
    bound = ana.with_token(project="shop", context="s1")

    assert bound.remember("inside", project="shop")["context"] == "s1"
    bound.post("remember", note="x", context="s2", expect=404)
    bound.post("grants", to="bo", project="shop", expect=403)
    bound.post("tasks", name="t", expect=403)
    bound.delete("projects/shop", expect=403)


def test_a_bound_token_stops_writing_when_access_to_its_place_ends(ana, bo):
    grant = ana.grant(bo, project="shop")
    bound = bo.with_token(project="shop")
    bound.remember("while granted")

    ana.delete(f"grants/{grant['id']}")

    bound.post("remember", note="after", expect=404)


def test_a_person_can_bind_their_agent_to_their_project(ana, scout):
    ana.remember("Ana's.", project="shop")
    bound = ana.with_token(agent="scout", project="shop")

    assert bound.remember("Scout's.")["project"] == "shop"
    assert bound.reads() == {"Scout's."}


def test_closing_a_context_ends_its_pins_and_refuses_writes(worker, ana):
    ana.remember("in s1", context="s1")
    ana.grant(worker, context="s1")
    worker.post(f"contexts/{worker.s1}/close", expect=403)

    assert ana.post("contexts/s1/close")["closed_at"]

    assert "in s1" in worker.reads(context=worker.s1)
    assert "pinned to s1" not in worker.reads(context=worker.s1)
    assert ana.post("remember", note="x", context="s1", expect=409)["code"] == "context_closed"
    ana.post("grants", to="scout", project="shop", pin_context="s1", expect=409)
    assert ana.post("contexts", name="s1")["id"] == worker.s1


def test_a_project_is_never_created_silently(ana):
    assert "create it first" in ana.post("remember", note="x", project="shpo", expect=404)["detail"]
    ana.post("projects", name="SHOP", expect=409)
    for reserved in ("home", "All", "a/b"):
        ana.post("projects", name=reserved, expect=400)


def test_a_project_is_named_by_name_owner_id_or_path(ana):
    project = ana.post("projects/shop/folders", folder="/srv/shop/")
    ana.post("projects", name="plugin", folder="/srv/shop/plugin")
    ana.post("projects/shop/folders", folder="C:\\Code\\Shop")

    for name in ("Shop", "ana/shop", project["id"], "/srv/shop", "/srv/shop/src/../a.py", "c:/code/shop/src"):
        assert ana.remember("Here.", project=name)["project"] == "shop"
    assert ana.remember("Inner.", project="/srv/shop/plugin/x")["project"] == "plugin"
    ana.post("remember", note="x", project="/srv/shopping", expect=404)


def test_forgetting_a_folder_keeps_the_memories(ana):
    ana.post("projects/shop/folders", folder="/srv/shop")
    ana.remember("Here.", project="/srv/shop")

    assert ana.delete("projects/shop/folders", folder="/srv/shop")["folders"] == []

    ana.get("memories", project="/srv/shop", expect=404)
    assert ana.reads(project="shop") == {"Here."}


@pytest.mark.parametrize(
    "remote",
    [
        "https://me:t0ken@Git.example/acme/shop.git",
        "git@git.example:acme/shop.git",
        "ssh://git@git.example:22/acme/shop/",
    ],
)
def test_a_remote_is_kept_in_one_spelling_without_credentials(ana, remote):
    assert ana.patch("projects/shop", remote=remote)["remote"] == "git.example/acme/shop"


def test_ones_own_project_wins_a_shared_name(ana, bo):
    ana.grant(bo, project="shop")
    bo.post("projects", name="shop")

    assert bo.get("projects/shop")["owner"] == "bo"


def test_a_context_name_can_serve_in_several_projects(ana):
    ana.post("projects", name="other")
    first = ana.post("contexts", name="planning", project="shop")
    assert ana.post("contexts", name="planning")["id"] == first["id"]

    assert ana.post("contexts", name="planning", project="other")["id"] != first["id"]
    assert ana.post("remember", note="x", context="planning", expect=400)["code"] == "ambiguous"
    ana.post("remember", note="x", project="other", context=first["id"], expect=400)


def test_a_callers_uuid_is_a_name_and_anothers_id_is_not(ana, bo):
    session = str(uuid4())

    assert ana.recall("anything", context=session) == []
    assert ana.remember("Here.", context=session)["context"] == session
    bo.post("remember", note="x", context=ana.get(f"contexts/{session}")["id"], expect=404)


def test_a_session_header_may_name_a_project_in_any_script(ana):
    ana.post("projects", name="商店")

    assert ana.in_session(project="商店".encode().decode("latin-1")).remember("Here.")["project"] == "商店"

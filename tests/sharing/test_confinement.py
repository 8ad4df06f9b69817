"""Names, tokens and copies that must not outlast or outreach what they were made for."""

from datetime import timedelta

import time_machine
from django.utils import timezone

from memories.models import Memory
from tests.cast import Caller, person


def test_binding_a_token_to_a_granted_context_does_not_open_its_project(ana, bo):
    project = ana.get("projects/shop")["id"]
    context = ana.post("contexts", name="s1", project="shop")["id"]
    ana.remember("shared fact", context="s1")
    ana.grant(bo, context="s1")

    bound = bo.with_token(context=context)

    assert (bound.get("whoami")["bound_project"], bound.get("projects")["results"]) == (None, [])
    assert [(m["text"], m["project"]) for m in bound.get("memories")["results"]] == [("shared fact", None)]
    bound.get(f"projects/{project}", expect=404)


def test_a_bound_token_stops_learning_its_projects_name_when_access_ends(ana, bo):
    grant = ana.grant(bo, project="shop")
    bound = bo.with_token(project="shop")
    bound.remember("my own note")

    ana.delete(f"grants/{grant['id']}")
    ana.patch("projects/shop", name="acquisition")

    assert "acquisition" not in str([bound.get(path) for path in ("whoami", "projects", "memories", "tokens")])
    assert bound.reads() == {"my own note"}


def test_a_token_that_can_share_from_home_can_take_it_back(ana, bo):
    memory = ana.remember("home fact")["id"]
    bound = ana.with_token(project="shop", include_home=True)
    shares = [bound.grant(bo, memory=memory), bound.post("handoffs", to="bo", memories=[memory])]

    for share in shares:
        ana.with_token(project="shop").delete(f"grants/{share['id']}", expect=404)
        bound.delete(f"grants/{share['id']}")

    assert bo.reads() == set()


def test_the_directory_does_not_tell_what_a_task_is_about(ana, bo):
    task = ana.post("tasks", name="Plan the layoffs")

    directory = str(bo.get("users"))

    assert task["agent"] in directory
    assert "layoffs" not in directory


def test_nothing_tied_to_a_task_outlasts_it_while_the_sweep_is_late(ana, bo, scout):
    memory = ana.remember("fact")["id"]
    task = ana.post("tasks", name="t", ttl_seconds=60)
    ana.grant(scout, memory=memory, pin_context=task["context"])
    ana.post("handoffs", to="bo", memories=[memory], context=task["context"])
    ana.post("tokens", label="longer", agent=task["agent"], expect=409)
    assert scout.reads(context=task["context"]) == bo.reads() == {"fact"}

    with time_machine.travel(timezone.now() + timedelta(seconds=61)):
        Caller(task["token"], "worker").get("whoami", expect=401)
        scout.get("memories", context=task["context"], expect=404)
        assert bo.reads() == set()


def test_a_transfer_erases_hand_off_copies_and_says_who_reads_the_rest(ana, bo):
    cy, di = person("cy"), person("di")
    memory = ana.remember("passed fact", project="shop")["id"]
    ana.post("handoffs", to=cy.name, memories=[memory])
    ana.grant(bo, project="shop")
    bo.grant(di, project="shop")

    accepted = bo.post(f"transfers/{ana.post('projects/shop/transfer', to='bo')['id']}/accept")

    assert accepted["visible_to"] == ["bo", "di"]
    with ana.tenant():
        assert [str(kept.id) for kept in Memory.objects.all()] == [memory]


def test_a_removed_agents_offer_cannot_be_accepted(ana, bo, scout):
    scout.post("projects", name="notes")
    offer = scout.post("projects/notes/transfer", to="bo")

    ana.delete("agents/scout")

    bo.post(f"transfers/{offer['id']}/accept", expect=404)

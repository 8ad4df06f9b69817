from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone
from guardian.utils import get_user_obj_perms_model

from accounts.models import User
from actions import grants as granting
from memories.models import Memory
from sharing.models import MemoryGrant
from sharing.tasks import sweep_expired
from tests.cast import person

HIDDEN_FROM_BORROWERS = {"metadata", "tags", "importance", "activation", "provenance"}


@pytest.fixture
def kept(ana):
    """One memory of each exposure in the context s1 of shop, and one outside it."""
    place = {"project": "shop", "context": "s1"}
    memories = {level: ana.remember(level, exposure=level, **place) for level in ("private", "context", "project")}
    return memories | {"outside": ana.remember("outside", project="shop", tags=["secret-tag"])}


def test_memories_are_private_by_default_from_admins_and_agents_too(kept, bo, admin, scout):
    for other in (bo, admin, scout):
        assert (other.reads(), other.recall("project")) == (set(), [])
        other.get(f"memories/{kept['project']['id']}", expect=404)


def test_a_project_grant_includes_later_memories_and_excludes_scratch(kept, ana, bo):
    ana.grant(bo, project="shop")

    assert ana.post("remember", note="later", project="shop")["visible_to"] == ["ana", "bo"]
    assert ana.post("remember", note="scratch", project="shop", context="s2")["visible_to"] == ["ana"]
    assert bo.reads() == {"project", "outside", "later"}
    assert "scratch" not in bo.recall("scratch")


def test_a_context_grant_reaches_context_and_project_exposure_there(kept, ana, bo):
    ana.grant(bo, context="s1")

    assert bo.reads() == {"context", "project"}


def test_naming_a_memory_turns_its_first_key_for_that_grantee_only(kept, ana, bo):
    cy = person("cy")
    ana.grant(cy, project="shop")
    ana.grant(bo, memory=kept["private"]["id"])

    assert bo.reads() == {"private"}
    assert "private" not in cy.reads()


def test_narrowing_exposure_takes_a_memory_out_of_a_grant(kept, ana, bo):
    ana.grant(bo, project="shop")

    assert ana.patch(f"memories/{kept['outside']['id']}", exposure="private")["visible_to"] == ["ana"]
    assert bo.reads() == {"project"}


def test_a_revoke_holds_on_the_next_request(kept, ana, bo):
    grant = ana.grant(bo, project="shop")
    assert "outside" in bo.recall("outside")

    bo.delete(f"grants/{grant['id']}", expect=404)
    ana.delete(f"grants/{grant['id']}", expect=204)

    assert (bo.reads(), bo.recall("outside")) == (set(), [])


def test_a_grant_ends_on_time_with_or_without_the_sweep(kept, ana, bo):
    ana.grant(bo, project="shop", expires_at=(timezone.now() + timedelta(minutes=1)).isoformat())
    assert bo.reads()

    with time_machine.travel(timezone.now() + timedelta(seconds=61)):
        assert (bo.reads(), ana.get("grants")["results"], bo.get("projects")["results"]) == (set(), [], [])
        sweep_expired()
    assert bo.reads() == set()


def test_a_list_of_names_gets_one_grant_each_or_none(kept, ana, bo, scout):
    ana.post("grants", to=["bo", "nobody"], project="shop", expect=404)
    assert bo.reads() == set()

    grants = ana.post("grants", to=["BO", "scout", "bo"], project="shop")["grants"]

    assert [grant["to"] for grant in grants] == ["bo", "scout"]


def test_granting_again_changes_the_grant_that_stands(kept, ana, bo):
    first = ana.grant(bo, project="shop", expires_at="8000-01-01")
    again = ana.grant(bo, project="shop", reason="for the audit")

    assert (again["id"], again["expires_at"], again["reason"]) == (first["id"], None, "for the audit")


@pytest.mark.parametrize(
    "body",
    [
        {"to": "bo"},
        {"to": "bo", "project": "shop", "context": "s1"},
        {"to": "ana", "project": "shop"},
        {"to": "bo", "project": "shop", "pin_project": "shop"},
        {"to": "bo", "project": "shop", "may_delegate": True},
        {"to": "bo", "project": "shop", "expires_at": "2001-01-01"},
        {"to": [], "project": "shop"},
    ],
)
def test_a_grant_that_makes_no_sense_is_refused(kept, ana, bo, body):
    ana.post("grants", **body, expect=400)


def test_a_grant_passes_recall_and_nothing_else(kept, ana, bo, scout):
    ana.grant(bo, project="shop")
    memory = kept["outside"]

    bo.patch(f"memories/{memory['id']}", tags=["x"], expect=403)
    bo.delete(f"memories/{memory['id']}", expect=403)
    bo.post("grants", to="scout", memory=memory["id"], expect=403)
    bo.post("handoffs", to="scout", memories=[memory["id"]], expect=403)
    bo.get(f"memories/{memory['id']}/audience", expect=403)
    bo.get(f"sources/{memory['provenance']['source']}/verbatim", expect=404)
    bo.delete("projects/shop", expect=403)
    bo.grant(scout, project="shop")
    assert scout.reads() == set()


def test_a_borrower_gets_no_private_fields_and_no_name_of_a_place_it_was_not_granted(kept, ana, bo):
    path = f"memories/{kept['project']['id']}"
    ana.grant(bo, memory=kept["project"]["id"])
    borrowed = bo.get(path)
    assert (borrowed["borrowed"], borrowed["owner"], borrowed["project"], borrowed["context"]) == (
        True,
        "ana",
        None,
        None,
    )
    assert not HIDDEN_FROM_BORROWERS & borrowed.keys()

    ana.grant(bo, project="shop")
    assert (bo.get(path)["project"], bo.get(path)["context"]) == ("shop", None)


def test_hidden_fields_do_not_select_for_a_borrower(kept, ana, bo):
    ana.grant(bo, project="shop")

    assert ana.reads(tags="secret-tag") == {"outside"}
    assert bo.reads(tags="secret-tag") == bo.reads(source=kept["outside"]["provenance"]["source"]) == set()
    assert bo.recall("outside", tags=["secret-tag"]) == []


def test_what_a_grantee_writes_there_is_its_own(ana, bo):
    ana.grant(bo, project="shop")

    assert bo.remember("Bo's view.", project="ana/shop")["project"] == "shop"
    assert ana.reads() == set()
    bo.grant(ana, project="shop")
    assert ana.reads() == {"Bo's view."}


def test_absent_and_forbidden_look_the_same(kept, ana, bo):
    ids = {
        "memories": kept["private"]["id"],
        "projects": ana.get("projects/shop")["id"],
        "contexts": ana.get("contexts/s1")["id"],
    }
    for route, real in ids.items():
        assert bo.get(f"{route}/{real}", expect=404) == bo.get(f"{route}/{real[:-12]}{'0' * 12}", expect=404)


def test_grants_are_guardian_permissions_and_has_perm_agrees_with_readable(kept, ana, bo, admin):
    ana.grant(bo, project="shop")

    assert get_user_obj_perms_model(Memory) is MemoryGrant
    with ana.tenant():
        for caller in (ana, bo, admin):
            user = User.objects.get(name=caller.name)
            allowed = {memory.text for memory in Memory.objects.all() if user.has_perm("memories.view_memory", memory)}
            assert allowed == caller.reads()


def test_many_single_grants_reach_their_memories_and_no_others_on_every_route(ana, bo):
    kept = ana.post("remember/batch", items=[{"note": f"Crate {n} holds tulips."} for n in range(110)])["results"]
    memories = [result["memories"][0] for result in kept]
    with ana.actor() as actor:
        for memory in memories[:105]:
            granting.grant(actor, to=["bo"], memory=memory["id"])
    granted = {memory["text"] for memory in memories[:105]}

    assert bo.reads() == set(bo.recall("crate tulips", limit=200)) == granted
    assert sum(period["borrowed"] for period in bo.get("calendar")["periods"]) == 105
    assert {memory["text"] for memory in bo.post("brief", task="crate of tulips")["borrowed"]} <= granted

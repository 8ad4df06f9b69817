from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from tests.cast import Caller
from tests.tables import tables_holding


def in_minutes(minutes):
    return (timezone.now() + timedelta(minutes=minutes)).isoformat()


@pytest.mark.parametrize("token", ["", "nonsense", "egm_1_" + "0" * 48, "egm_99999999999999999999_" + "0" * 48])
def test_an_unknown_token_is_401(ana, token):
    response = Caller(token, "nobody").send("GET", "memories")

    assert (response.status_code, response.json()["code"]) == (401, "unauthenticated")
    assert response["WWW-Authenticate"].startswith("Bearer")


def test_a_token_is_shown_once_and_stored_only_as_a_hash(ana):
    token = ana.send("POST", "tokens", {"label": "laptop"}, {"Idempotency-Key": "k"}).json()["token"]

    assert tables_holding(ana, token[-48:]) == set()
    assert token not in str(ana.get("tokens"))


def test_the_default_is_every_ability_but_approve(admin):
    assert admin.with_token().get("whoami")["abilities"] == ["accept", "erase", "recall", "share", "write"]


def test_an_ability_is_needed_for_its_verbs(ana, bo):
    memory = ana.remember("A fact.")
    reader, writer = ana.with_token(abilities=["recall"]), ana.with_token(abilities=["write", "recall"])

    assert reader.reads() == {"A fact."}
    assert reader.post("remember", note="No.", expect=403)["code"] == "missing_ability"
    writer.delete(f"memories/{memory['id']}", expect=403)
    writer.post("grants", to="bo", memory=memory["id"], expect=403)
    writer.patch(f"memories/{memory['id']}", exposure="project", expect=403)
    writer.patch(f"memories/{memory['id']}", tags=["fine"])


def test_a_token_expires_and_can_be_revoked(ana):
    brief, revoked = ana.with_token(expires_at=in_minutes(5)), ana.post("tokens", label="old")
    ana.delete(f"tokens/{revoked['id']}")

    Caller(revoked["token"], "ana").get("whoami", expect=401)
    brief.get("whoami")
    with time_machine.travel(timezone.now() + timedelta(minutes=6)):
        brief.get("whoami", expect=401)


@pytest.mark.parametrize(
    "wider",
    [{"abilities": ["recall", "erase"]}, {"expires_at": "8000-01-01"}, {"include_home": True}, {"project": "other"}],
)
def test_a_token_never_creates_one_with_more_reach(ana, wider):
    ana.post("projects", name="other")
    narrow = ana.with_token(abilities=["recall", "share"], project="shop", expires_at=in_minutes(5))

    assert narrow.send("POST", "tokens", {"label": "wider", **wider}).status_code in (403, 404)


def test_what_a_new_token_or_agent_leaves_out_is_inherited(ana):
    narrow = ana.with_token(abilities=["recall", "share"], project="shop", expires_at=in_minutes(5))
    narrow.post("tokens", label="child")
    narrow.agent("helper")

    tokens = ana.get("tokens")["results"][:3]
    assert len({(tuple(token["abilities"]), token["project"], token["expires_at"]) for token in tokens}) == 1


def test_a_session_in_home_does_not_unbind_a_new_token(ana):
    bound = ana.with_token(project="shop", include_home=True).in_session(project="home")

    bound.post("tokens", label="escape", context="s1", expect=403)


def test_nobody_but_its_elders_issues_a_token_for_an_agent_and_nobody_for_a_person(ana, bo, admin, scout):
    assert ana.with_token(agent="scout").get("whoami")["name"] == "scout"
    for caller, target in [(bo, "scout"), (admin, "scout"), (admin, "ana"), (scout, "ana")]:
        caller.post("tokens", label="theft", agent=target, expect=404)


def test_an_agent_never_approves(admin):
    assert "approve" not in admin.agent("aide").get("whoami")["abilities"]
    admin.post("tokens", label="x", agent="aide", abilities=["approve"], expect=403)

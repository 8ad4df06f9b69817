from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from accounts.errors import Conflict, Invalid, NotFound, Throttled, Unauthenticated
from actions import operator
from actions.invitations import accept_invitation
from actions.sign_in import sign_in_with_link, sign_in_with_password

PASSWORD = "a long enough phrase"


def sign_in(name, password, address="192.0.2.1"):
    return sign_in_with_password(name=name, password=password, organization="acme", address=address)


def invitation_secret(admin, name):
    return admin.post("invitations", name=name)["url"].rpartition("/")[2]


def test_the_first_owner_is_made_once(db):
    assert operator.first_owner("mia").id == operator.first_owner("other").id


def test_names_are_unique_in_an_organization_whatever_their_case(ana):
    with pytest.raises(Conflict):
        operator.add_person("ANA", "Acme")
    assert operator.add_person("ana", "birch").name == "ana"


def test_a_sign_in_link_works_once_and_expires(ana):
    first, second = (operator.sign_in_path("ana", "acme").rpartition("/")[2] for _ in range(2))

    assert sign_in_with_link(secret=first).name == "ana"
    with pytest.raises(Unauthenticated):
        sign_in_with_link(secret=first)
    with time_machine.travel(timezone.now() + timedelta(hours=1)), pytest.raises(Unauthenticated):
        sign_in_with_link(secret=second)


def test_an_invitation_makes_one_person_with_a_sound_password(admin):
    secret = invitation_secret(admin, "cy")
    with pytest.raises(Invalid):
        accept_invitation(secret=secret, password="short")

    accept_invitation(secret=secret, password=PASSWORD)

    assert sign_in("Cy", PASSWORD).is_admin is False
    with pytest.raises(NotFound):
        accept_invitation(secret=secret, password=PASSWORD)


def test_an_invitation_never_opens_an_existing_account(admin, ana):
    admin.post("invitations", name="ana", expect=409)
    secret = invitation_secret(admin, "cy")
    operator.add_person("cy", "acme")

    with pytest.raises(Conflict):
        accept_invitation(secret=secret, password=PASSWORD)


def test_only_an_admin_with_approve_manages_people(admin, ana):
    member = type(ana)(operator.add_token("ana", "acme", approve=True), "ana")

    assert member.post("invitations", name="cy", expect=403)["code"] == "admin_only"
    member.post("users/root/disable", expect=403)
    admin.with_token().post("users/ana/disable", expect=403)


def test_failed_sign_ins_lock_the_name_for_a_while(ana, bo, settings):
    for name in ("ana", "bo"):
        operator.set_password(name, "acme", PASSWORD)
    for attempt in range(settings.ENGRAM_SIGN_IN_TRIES_PER_NAME):
        with pytest.raises(Unauthenticated):
            sign_in("ana", "wrong", address=f"192.0.2.{attempt}")

    with pytest.raises(Throttled):
        sign_in("ANA", PASSWORD)
    assert sign_in("bo", PASSWORD).name == "bo"
    with time_machine.travel(timezone.now() + timedelta(minutes=16)):
        assert sign_in("ana", PASSWORD).name == "ana"


def test_one_address_cannot_try_name_after_name(ana, settings):
    settings.ENGRAM_SIGN_IN_TRIES_PER_ADDRESS = 3
    for name in "abc":
        with pytest.raises(Unauthenticated):
            sign_in(name, "wrong")

    with pytest.raises(Throttled):
        sign_in("d", "wrong")


def test_disabling_stops_tokens_and_agents_and_leaves_shares_until_an_admin_ends_them(admin, ana, bo, scout):
    operator.set_password("ana", "acme", PASSWORD)
    ana.remember("Shared.", project="shop")
    ana.remember("Sealed.")
    ana.grant(bo, project="shop")
    admin.post("users/ana/end-shares", expect=409)

    admin.post("users/ana/disable")

    ana.get("whoami", expect=401)
    scout.get("whoami", expect=401)
    with pytest.raises(Unauthenticated):
        sign_in("ana", PASSWORD)
    assert (bo.reads(), admin.reads()) == ({"Shared."}, set())
    assert admin.post("users/ana/end-shares") == {"ended": 1}
    assert bo.reads() == set()
    admin.post("users/ana/enable")
    assert ana.reads() == {"Shared.", "Sealed."}


def test_the_last_admin_stays(admin, ana):
    assert admin.post("users/root/disable", expect=409)["code"] == "last_admin"
    admin.patch("users/root", admin=False, expect=409)
    admin.patch("users/ana", admin=True)
    assert admin.patch("users/root", admin=False)["admin"] is False

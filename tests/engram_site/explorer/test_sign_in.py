import pytest
from django.test import Client

from actions import operator

PASSWORD = "a long enough phrase"


@pytest.fixture
def with_password(ana):
    operator.set_password("ana", "acme", PASSWORD)


def sign_in(client, path="/sign-in", **fields):
    return client.post(path, {"name": "ana", "password": PASSWORD, "organization": ""} | fields)


def test_a_link_signs_in_once(ana):
    link, first, second = operator.sign_in_path("ana", "acme"), Client(), Client()
    first.get(link)
    assert "Set a password" in first.get("/account").text
    assert "was used or has expired" in second.get(link).text
    assert second.get("/account").url == "/sign-in?next=/account"


def test_a_password_signs_in_and_returns_to_the_page_asked_for(with_password, client):
    assert sign_in(client, "/sign-in?next=/account", name=" Ana ").url == "/account"
    assert "Change your password" in client.get("/account").text


@pytest.mark.parametrize("elsewhere", ["https://example.com/", "//example.com", "javascript:alert(1)", "sign-out"])
def test_sign_in_never_leads_to_another_site(with_password, client, elsewhere):
    assert sign_in(client, f"/sign-in?next={elsewhere}").url == "/"


def test_guessing_is_throttled(with_password, client, settings):
    for _ in range(settings.ENGRAM_SIGN_IN_TRIES_PER_NAME):
        wrong = sign_in(client, password="not the password")
        assert wrong.status_code == 401
    assert 'value="ana"' in wrong.text and "not the password" not in wrong.text
    assert sign_in(client).status_code == 429


def test_a_nul_in_a_name_is_a_message(db, client):
    response = sign_in(client, name="a\x00")
    assert response.status_code == 400 and "Name: This holds a NUL" in response.text


def test_signing_in_to_another_organization_leaves_the_first(ana, stranger):
    browser = ana.browser()
    browser.get(operator.sign_in_path("zed", "birch"))
    page = browser.get("/account").text
    assert "birch" in page and "shop" not in page


def test_signing_out_ends_the_session(ana):
    browser = ana.browser()
    assert browser.get("/sign-out").status_code == 405
    browser.post("/sign-out")
    assert browser.get("/account").status_code == 302


def test_an_invitation_makes_one_account(admin, client):
    url = admin.post("invitations", name="cy")["url"]
    assert "differ" in client.post(url, {"password": PASSWORD, "again": "other"}).text
    assert "too short" in client.post(url, {"password": "tiny", "again": "tiny"}).text
    client.post(url, {"password": PASSWORD, "again": PASSWORD})
    assert "<b>cy</b>" in client.get("/account").text
    assert Client().get(url).status_code == 404


def test_a_new_password_ends_the_other_sessions(with_password, ana):
    here, there = ana.browser(), ana.browser()
    new = {"password": "another long phrase", "again": "another long phrase"}
    assert here.post("/account", new | {"current_password": "wrong"}).status_code == 400
    here.post("/account", new | {"current_password": PASSWORD})
    assert (here.get("/account").status_code, there.get("/account").status_code) == (200, 302)

import pytest
from django.test import Client

from actions import operator
from tests.cast import person
from tests.engram_site.explorer.provider import CLIENT_ID, CLIENT_SECRET, Provider, new_key

CY = {"sub": "cy-1", "email": "Cy@Example.com", "email_verified": True}
PASSWORD = "plum orchard lantern"


@pytest.fixture(scope="module")
def server():
    with Provider() as provider:
        yield provider
        provider.shutdown()


@pytest.fixture
def provider(server, settings, ana):
    settings.ENGRAM_OIDC_ISSUER, settings.ENGRAM_OIDC_ORGANIZATION = server.issuer, "acme"
    settings.ENGRAM_OIDC_CLIENT_ID, settings.ENGRAM_OIDC_CLIENT_SECRET = CLIENT_ID, CLIENT_SECRET
    settings.ENGRAM_OIDC_DOMAINS = ["example.com"]
    return server


def who(browser):
    page = browser.get("/account")
    return page.context["me"].name if page.status_code == 200 else None


def signed_in_as(provider, start="/sso", **claims):
    browser = Client()
    browser.get(provider.authorize(browser.get(start)["Location"], **claims))
    return who(browser)


def connect(provider, browser, password="", **claims):
    begun = browser.post("/account/connect", {"own_password": password}, headers={"HX-Request": "true"})
    return browser.get(provider.authorize(begun["HX-Redirect"], **claims)) if begun.status_code == 200 else begun


def test_a_verified_address_of_a_trusted_domain_joins_once_and_is_then_known_by_its_subject(provider):
    browser = Client()
    assert b'href="/sso?next=%2Finbox"' in browser.get("/sign-in?next=/inbox").content

    arrived = browser.get(provider.authorize(browser.get("/sso?next=/inbox")["Location"], **CY))

    assert (arrived["Location"], who(browser)) == ("/inbox", "cy@example.com")
    assert signed_in_as(provider, sub="cy-1", email="renamed@elsewhere.example") == "cy@example.com"


def test_no_claim_but_the_subject_opens_an_account_that_exists(provider):
    person("di@example.com")
    signed_in_as(provider, **CY)

    assert signed_in_as(provider, sub="x", email="di@example.com", email_verified=True) is None
    assert signed_in_as(provider, **CY | {"sub": "someone-else"}) is None
    assert signed_in_as(provider, sub="ana", name="ana", preferred_username="ana", email="ana") is None


def test_a_token_that_is_wrong_in_any_way_signs_nobody_in(provider):
    faults = [
        *({"email_verified": flag} for flag in (False, "false", None)),
        *({"email": email} for email in ("cy@example.com.evil.example", "cy@notexample.com", "example.com", 7)),
        *({"iss": "https://other.example"}, {"aud": "other"}, {"aud": "other", "azp": CLIENT_ID}),
        *({"exp": 1}, {"nonce": "other"}, {"nonce": None}, {"sub": ""}, {"key": new_key()}),
    ]

    assert [fault for fault in faults if signed_in_as(provider, **CY | fault)] == []
    assert signed_in_as(provider, **CY)


def test_an_answer_works_once_and_only_in_the_browser_that_asked(provider):
    browser, other = Client(), Client()
    callback = provider.authorize(browser.get("/sso")["Location"], **CY)
    other.get("/sso")

    assert [client.get(callback).status_code for client in (other, Client(), browser, browser)] == [401, 401, 302, 401]


def test_a_person_connects_their_own_account_with_their_password_and_can_undo_that(provider, ana, bo):
    operator.set_password("ana", "acme", PASSWORD)
    browser = ana.browser()
    assert connect(provider, browser, "a guess", sub="a").status_code == 400

    connect(provider, browser, PASSWORD, sub="a")
    assert connect(provider, bo.browser(), sub="a").status_code == 409
    assert signed_in_as(provider, sub="a") == "ana"

    browser.post("/account/disconnect")
    assert signed_in_as(provider, sub="a") is None


def test_another_organization_and_a_disabled_person_are_refused(provider, bo, admin, stranger):
    assert connect(provider, stranger.browser(), sub="z").status_code == 403
    connect(provider, bo.browser(), sub="b")
    assert signed_in_as(provider, sub="b") == "bo"

    admin.browser().post(f"/members/{bo.get('whoami')['id']}/disable")

    assert signed_in_as(provider, sub="b") is None


def test_an_invitation_is_accepted_through_the_provider_but_moves_nobodys_identity(provider, admin):
    signed_in_as(provider, **CY)
    secret = admin.post("invitations", name="eve")["url"].rpartition("/")[2]
    assert f"/sso/join/{secret}" in Client().get(f"/join/{secret}").text

    assert signed_in_as(provider, f"/sso/join/{secret}", **CY) is None
    assert signed_in_as(provider, f"/sso/join/{secret}", sub="e") == "eve"
    assert (signed_in_as(provider, sub="e"), signed_in_as(provider, **CY)) == ("eve", "cy@example.com")

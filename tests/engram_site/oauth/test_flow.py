"""OAuth against the real application, over HTTP. The test plays the browser, and follows no redirect to a client."""

import base64
import hashlib
import re
from datetime import timedelta
from urllib.parse import parse_qsl, urlsplit

import anyio
import httpx2
import pytest
import time_machine
from django.db import connection
from django.utils import timezone
from mcp import Client
from mcp.client.auth import OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientMetadata

from accounts.tasks import drop_expired
from engram_site.oauth.addresses import issuer_for
from tests.loopback import loopback_url  # noqa: F401

BACK = "https://connector.example/back?tenant=7"
VERIFIER = "v" * 64
CHALLENGE = base64.urlsafe_b64encode(hashlib.sha256(VERIFIER.encode()).digest()).decode().rstrip("=")


def query_of(url):
    return dict(parse_qsl(urlsplit(url).query))


def decide(browser, consent_url, **choices):
    """The reply to the consent form."""
    page = browser.get(f"/consent?{urlsplit(consent_url).query}")
    signed = re.search(r'name="request" value="([^"]+)"', page.text)[1]
    return browser.post(
        "/consent", {"request": signed, "decision": "allow", "abilities": ["recall", "write"]} | choices
    )


class Connector:
    """A client that has registered, used one request at a time."""

    def __init__(self, http, browser, **registration):
        self.http, self.browser = http, browser
        details = {"client_name": "Notes <b>app</b>", "redirect_uris": [BACK], "token_endpoint_auth_method": "none"}
        self.registered = http.post("/register", json=details | registration)
        self.identity = {"client_id": self.registered.json().get("client_id")}

    def authorize(self, **changes):
        asked = {"response_type": "code", "redirect_uri": BACK, "state": "a&b", **self.identity}
        asked |= {"code_challenge": CHALLENGE, "code_challenge_method": "S256"} | changes
        return self.http.get("/authorize", params={name: value for name, value in asked.items() if value is not None})

    def code(self, **choices):
        return query_of(decide(self.browser, self.authorize().headers["Location"], **choices)["Location"])["code"]

    def redeem(self, code, **changes):
        fields = {"grant_type": "authorization_code", "code": code, "code_verifier": VERIFIER, "redirect_uri": BACK}
        return self.http.post("/token", data=self.identity | fields | changes).json()

    def connect(self, **choices):
        return self.redeem(self.code(**choices))

    def refresh(self, issued, **changes):
        fields = {"grant_type": "refresh_token", "refresh_token": issued["refresh_token"]}
        return self.http.post("/token", data=self.identity | fields | changes).json()

    def abilities(self, issued):
        """None if the token is refused."""
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "whoami"}}
        headers = {"Authorization": f"Bearer {issued['access_token']}", "Accept": "application/json"}
        reply = self.http.post("/mcp", json=call, headers=headers)
        return None if reply.status_code == 401 else reply.json()["result"]["structuredContent"]["abilities"]


@pytest.fixture
def http(loopback_url):  # noqa: F811
    with httpx2.Client(base_url=loopback_url, trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture
def connector(http, ana):
    return Connector(http, ana.browser())


class Kept:
    """The official client's storage."""

    tokens = client = None

    async def get_tokens(self):
        return self.tokens

    async def set_tokens(self, tokens):
        self.tokens = tokens

    async def get_client_info(self):
        return self.client

    async def set_client_info(self, client):
        self.client = client


def test_the_official_client_connects_with_what_the_person_chose(http, loopback_url, ana):  # noqa: F811
    ana.remember("Invoices are numbered without gaps.", project="shop")
    ana.remember("My own invoices are in a drawer.")
    browser, url, answers = ana.browser(), f"{loopback_url}/mcp", []

    def visit(authorization_url):
        consent_url = http.get(authorization_url).headers["Location"]
        answers.append(query_of(decide(browser, consent_url, abilities=["recall"], project="shop")["Location"]))
        connection.close()

    async def show(authorization_url):
        await anyio.to_thread.run_sync(visit, authorization_url)

    async def called_back():
        return AuthorizationCodeResult(code=answers[-1]["code"], state=answers[-1]["state"])

    async def story():
        details = OAuthClientMetadata(client_name="A connector", redirect_uris=[BACK])
        auth = OAuthClientProvider(url, details, Kept(), show, called_back)
        async with (
            httpx2.AsyncClient(auth=auth, trust_env=False, timeout=60) as session,
            Client(streamable_http_client(url, http_client=session)) as client,
        ):
            assert "remember" not in {tool.name for tool in (await client.list_tools()).tools}
            return (await client.call_tool("recall", {"query": "invoices"})).structured_content["results"]

    assert [hit["text"] for hit in anyio.run(story)] == ["Invoices are numbered without gaps."]
    listed = ana.get("tokens")["results"][0]
    assert (listed["label"], listed["connection"], listed["project"]) == ("A connector", True, "shop")


def test_the_metadata_names_this_server_exactly(http, loopback_url):  # noqa: F811
    resource = http.get(re.search(r'resource_metadata="(.+)"', http.post("/mcp").headers["WWW-Authenticate"])[1]).json()
    server = http.get("/.well-known/oauth-authorization-server").json()

    assert (resource["resource"], resource["authorization_servers"]) == (f"{loopback_url}/mcp", [loopback_url])
    assert (server["issuer"], server["code_challenge_methods_supported"]) == (loopback_url, ["S256"])
    assert http.get("/.well-known/oauth-protected-resource").json() == resource


def test_the_consent_page_shows_a_name_as_text_and_can_refuse(connector, ana):
    consent_url = connector.authorize(scope="recall openid").headers["Location"]
    page = connector.browser.get(consent_url.removeprefix(str(connector.http.base_url).rstrip("/")))

    assert "Notes &lt;b&gt;app" in page.text
    assert "connector.example" in page.text
    assert re.findall(r'name="abilities" value="(\w+)"', page.text) == ["recall"]
    assert "form-action" not in page["Content-Security-Policy"]
    assert "frame-ancestors 'none'" in page["Content-Security-Policy"]
    for abilities in ([], ["write"], ["approve"]):
        assert decide(connector.browser, consent_url, abilities=abilities).status_code == 400
    refused = decide(connector.browser, consent_url, decision="refuse")["Location"]
    assert query_of(refused) == {"tenant": "7", "error": "access_denied", "state": "a&b"}
    assert connector.browser.get("/consent?request=damaged").status_code == 400
    assert not any(token["connection"] for token in ana.get("tokens")["results"])


def test_a_bad_authorization_request_never_reaches_the_consent_page(connector):
    for changes, error in [
        ({"code_challenge": None}, "invalid_request"),
        ({"code_challenge": "short"}, "invalid_request"),
        ({"code_challenge_method": "plain"}, "invalid_request"),
        ({"response_type": "token"}, "unsupported_response_type"),
        ({"resource": "https://other.example/mcp"}, "invalid_target"),
    ]:
        assert query_of(connector.authorize(**changes).headers["Location"])["error"] == error
    for changes in (
        {"redirect_uri": "https://other.example/back"},
        {"client_id": "é" + connector.identity["client_id"]},
    ):
        assert connector.authorize(**changes).status_code == 400


def test_registration_is_bounded_and_takes_only_safe_redirects(http):
    for uri in ("http://connector.example/", "javascript:alert(1)", f"{BACK}#part", BACK + "x" * 1000):
        assert Connector(http, None, redirect_uris=[uri]).registered.json()["error"] == "invalid_redirect_uri"
    assert Connector(http, None, client_name="x" * 20_000).registered.status_code == 413
    local = Connector(http, None, redirect_uris=["http://127.0.0.1:1/back", "editor://engram/back"])
    for uri, status in [("http://127.0.0.1:2/back", 302), ("editor://engram/back", 302), ("http://127.0.0.1:1/", 400)]:
        assert local.authorize(redirect_uri=uri).status_code == status


def test_a_code_works_once_for_its_client_verifier_and_resource(http, connector):
    code = connector.code()
    assert connector.abilities({"access_token": code}) is None
    assert connector.redeem(code, code_verifier="w" * 64)["error"] == "invalid_grant"
    assert Connector(http, None).redeem(code)["error"] == "invalid_grant"
    assert connector.redeem(code, resource="https://other.example/mcp")["error"] == "invalid_target"

    issued = connector.redeem(code)
    assert connector.abilities(issued) == ["recall", "write"]
    assert http.get("/api/v1/whoami", headers={"Authorization": f"Bearer {issued['access_token']}"}).status_code == 401

    assert connector.redeem(code)["error"] == "invalid_grant"
    assert connector.abilities(issued) is None


def test_a_confidential_client_needs_its_own_secret(http, ana):
    one, two = (Connector(http, ana.browser(), token_endpoint_auth_method="client_secret_post") for _ in range(2))
    code = one.code()
    assert one.redeem(code, client_secret=two.registered.json()["client_secret"])["error"] == "invalid_client"
    assert one.abilities(one.redeem(code, client_secret=one.registered.json()["client_secret"]))


def test_a_refresh_replaces_both_tokens_and_a_spent_one_ends_the_connection(connector):
    first = connector.connect()
    assert connector.refresh(first, scope="recall share")["error"] == "invalid_scope"
    second = connector.refresh(first, scope="recall")
    assert (connector.abilities(first), connector.abilities(second)) == (None, ["recall"])
    third = connector.refresh(second)
    assert connector.abilities(third) == ["recall", "write"]

    assert connector.refresh(first)["error"] == "invalid_grant"
    assert (connector.abilities(third), connector.refresh(third)["error"]) == (None, "invalid_grant")


def test_codes_secrets_and_idle_connections_expire(connector, ana):
    issued, code = connector.connect(), connector.code()
    with time_machine.travel(timezone.now() + timedelta(minutes=61)):
        assert (connector.abilities(issued), connector.redeem(code)["error"]) == (None, "invalid_grant")
        issued = connector.refresh(issued)
        assert connector.abilities(issued)
    with time_machine.travel(timezone.now() + timedelta(days=91)):
        assert connector.refresh(issued)["error"] == "invalid_grant"
        drop_expired()
    assert not any(token["connection"] for token in ana.get("tokens")["results"])


def test_the_client_the_person_or_an_admin_ends_a_connection(http, connector, ana, admin):
    def revoke(kind, by=connector):
        return lambda issued: http.post("/revoke", data=by.identity | {"token": issued[kind]}).raise_for_status()

    for end in (
        revoke("access_token"),
        revoke("refresh_token"),
        lambda issued: connector.browser.post(f"/tokens/{ana.get('tokens')['results'][0]['id']}/revoke"),
        lambda issued: admin.post("users/ana/disable"),
    ):
        issued = connector.connect()
        revoke("access_token", by=Connector(http, None))(issued)
        assert connector.abilities(issued)
        end(issued)
        assert (connector.abilities(issued), connector.refresh(issued)["error"]) == (None, "invalid_grant")


def test_oauth_is_offered_on_loopback_and_over_https_only(settings):
    assert [issuer_for(host) for host in ("localhost:80", "[::1]:9")] == ["http://localhost:80", "http://[::1]:9"]
    assert [issuer_for(host) for host in ("engram.example", "localhost:99999", 'localhost"', "")] == [None] * 4
    settings.ENGRAM_URL = "https://engram.example"
    assert issuer_for("127.0.0.1:8000") == "https://engram.example"

"""What holds for every page."""

import re
from html import unescape
from html.parser import HTMLParser
from importlib import import_module
from pkgutil import iter_modules

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.cast import Caller, person, run_worker
from tests.engram_site.explorer import costs
from tests.engram_site.explorer.browsing import HTMX, words

# No slash, so that it can name a project too.
HOSTILE = """"'><script>alert(1)<!-- {{ 7 }} --><img src=x onerror=alert(1) hx-get=evil>"""


class Markup(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.links, self.faults = set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        named = dict(attributes)
        inline = tag == "style" or (tag == "script" and "src" not in named) or "style" in named
        if inline or any(name.startswith(("on", "hx-on")) for name in named) or named.get("hx-get") == "evil":
            self.faults.append(self.get_starttag_text())
        if tag == "a" and named.get("href", "").startswith("/") and not named["href"].startswith("/api/"):
            self.links.add(named["href"])


def fill_with_hostile_text(owner, friend):
    owner.post("projects", name=HOSTILE, folder=f"/{HOSTILE}")
    here = {"project": HOSTILE, "context": HOSTILE}
    extras = {"tags": [HOSTILE], "intent": HOSTILE, "metadata": {HOSTILE: HOSTILE}, "exposure": "project"}
    tool = Caller(owner.post("tokens", label=HOSTILE)["token"], owner.name)
    memory = tool.remember(HOSTILE, **here, **extras)["id"]
    owner.post("conversations", **here, messages=[{"id": HOSTILE, "speaker": HOSTILE, "text": HOSTILE}])
    run_worker()
    for target in ({"memory": memory}, {"project": HOSTILE}, {"context": HOSTILE}):
        owner.grant(friend, reason=HOSTILE, **target)
    owner.post("handoffs", to=friend.name, notes=[HOSTILE], context=HOSTILE)
    task = owner.post("tasks", name=HOSTILE, memories=[memory])
    Caller(task["token"], "").post(f"tasks/{task['id']}/result", result=HOSTILE)
    owner.post(f"projects/{owner.get('projects')['results'][0]['id']}/transfer", to=friend.name)
    friend.reads()


def crawl(browser):
    """One page of each kind that links lead to."""
    waiting, seen = [f"/memories?q={HOSTILE}", "/memories"], {}
    while waiting:
        url = waiting.pop()
        kind = re.sub(r"[0-9a-f-]{36}|(?<==)[^&]*", "", url)
        if kind not in seen and "in=home" not in url:
            seen[kind] = browser.get(url, follow=True)
            assert seen[kind].status_code == 200, url
            if seen[kind]["Content-Type"].startswith("text/html"):
                waiting += sorted(Markup(seen[kind].text).links)
    return {kind: page for kind, page in seen.items() if page["Content-Type"].startswith("text/html")}


def test_users_text_stays_text_and_nothing_is_inline(db):
    owner, friend = person("o'hara", admin=True), person("d'arcy")
    fill_with_hostile_text(owner, friend)
    for caller in (owner, friend):
        pages = crawl(caller.browser())
        assert {"/memories/", "/projects/", "/share?project=", "/sharing/reads", "/tokens/new"} <= pages.keys()
        assert HOSTILE in words(pages["/memories"])
        for kind, page in pages.items():
            assert Markup(page.text).faults == [] and "<script>alert" not in page.text, kind
            assert "alert(1)" not in unescape(re.search("<title>(.*?)</title>", page.text, re.S)[1]), kind
            assert "no-store" in page["Cache-Control"] and "unsafe" not in page["Content-Security-Policy"], kind


def test_the_scan_sees_markup_that_got_through():
    assert Markup("<img src=x onerror=alert(1)>").faults


def queries(browser, url):
    with CaptureQueriesContext(connection) as captured:
        response = browser.get(url.removeprefix("htmx "), headers=HTMX if url.startswith("htmx ") else {})
    assert response.status_code == 200, url
    return len(captured)


@pytest.mark.parametrize("topic", [module.name for module in iter_modules(costs.__path__)])
def test_pages_cost_the_same_queries_however_many_rows_they_show(ana, bo, topic):
    def counts():
        return {url: queries(browser, url.format(first)) for url in committed.QUERIES}

    committed = import_module(f"{costs.__name__}.{topic}")
    browser, first = ana.browser(), committed.grow(ana, bo, 0)
    few = counts()
    for n in range(1, 4):
        committed.grow(ana, bo, n)
    assert counts() == few == committed.QUERIES


@pytest.mark.parametrize("url", ["/nowhere", "/memories/not-an-id", "/memories/01a00000-0000-8000-8000-000000000000"])
def test_what_is_absent_gets_a_page_that_says_so(ana, url):
    assert "Nothing here" in words(ana.browser().get(url), 404)


@pytest.mark.parametrize("query", ["type=banana", "cursor=banana", "q=%00", "in=%00", "source=1", "context=%00"])
def test_a_mangled_url_is_a_message(ana, query):
    assert "That did not work" in words(ana.browser().get(f"/memories?{query}"), 400)


def test_a_crash_is_a_page_that_quotes_nothing(ana, monkeypatch):
    def crash(*arguments, **options):
        raise RuntimeError("the secret text")

    browser = ana.browser()
    browser.raise_request_exception = False
    monkeypatch.setattr("actions.memories.show", crash)
    page = words(browser.get("/memories"), 500)
    assert "Something went wrong" in page and "secret" not in page


def test_a_form_from_another_site_is_refused(ana):
    browser = ana.browser()
    browser.handler.enforce_csrf_checks = True
    assert "This form has expired" in words(browser.post("/remember", {"note": "Planted."}), 403)
    assert ana.reads() == set()


def test_htmx_reloads_the_page_when_the_session_has_ended(db, client):
    assert client.get("/memories", headers=HTMX)["HX-Refresh"] == "true"

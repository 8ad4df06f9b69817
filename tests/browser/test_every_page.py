"""Every page in the URL list is reached by links, and then checked by axe with a clean console."""

import re
from urllib.parse import parse_qsl, urlsplit

from axe_playwright_python.base import AXE_SCRIPT
from django.urls import URLPattern, resolve

from engram_site.explorer.parts import parts
from tests.browser.checks import violations
from tests.browser.furnishing import furnish, not_pages

# A connecting application leads here, as in test_consent.py.
ENTERED_FROM_OUTSIDE = {"consent"}
# Parameters that make another page of one route.
TELLING = {"scope", "q", "claim", "entity", "memories", "project"}
LINKS = "all => all.map(a => [a.getAttribute('href'), a.getAttribute('hx-get')]).flat().filter(url => url?.[0] == '/')"


def signed_in_pages():
    pages = {url.name for url in parts(URLPattern) if "GET" in getattr(url.callback, "methods", ())}
    return pages - not_pages() - ENTERED_FROM_OUTSIDE


def walk(page, starts):
    """Opens these pages, then one of each other kind that links lead to, and yields each URL's name."""
    wanted, urls, seen = signed_in_pages(), list(starts), set()
    for n, url in enumerate(urls):
        name, query = resolve(urlsplit(url).path).url_name, dict(parse_qsl(urlsplit(url).query))
        kind = (name, *sorted(TELLING & query.keys()))
        if n < len(starts) or (name in wanted and kind not in seen and query.get("in", "all") == "all"):
            seen.add(kind)
            assert page.goto(url).status == 200, url
            urls += page.eval_on_selector_all("a[href]", LINKS)
            yield name


def test_every_page_is_accessible_and_fits_a_phone(core, open_page):
    page, reached, faults = open_page(), set(), {}
    starts = furnish(core, page)
    page.add_init_script(AXE_SCRIPT)  # Sent and compiled once.
    for n, name in enumerate(walk(page, starts)):
        reached.add(name)
        # The sidebar is most of the work, and the same everywhere but for its settings.
        found = violations(page, besides=[] if n < 2 or name in ("tokens", "members") else ["#sidebar"])
        page.set_viewport_size({"width": 360, "height": 740})
        if page.evaluate("document.documentElement.scrollWidth") > 360:
            found.append("wider than a phone")
        page.set_viewport_size({"width": 1280, "height": 720})
        # The themes take turns. They share their markup, and their colours are the same on every page.
        page.emulate_media(color_scheme="light" if n % 2 else "dark")
        if found:
            faults[re.sub(r"^\w+://[^/]+", "", page.url)] = found
    assert faults == {}
    assert signed_in_pages() - reached == set(), "Link to these pages, or give them data in furnishing/"


def test_the_pages_outside_are_accessible(core, admin_token, open_page, complaints):
    page = open_page()
    for url in ("/sign-in", core.call("POST", "invitations", token=admin_token, name="eve")["url"], "/nowhere"):
        page.goto(url)
        assert violations(page) == []
    complaints[:] = [line for line in complaints if "404" not in line]


def test_the_check_sees_a_fault(open_page):
    page = open_page()
    page.set_content("<button></button>")
    assert ("button-name", "<button></button>") in violations(page)

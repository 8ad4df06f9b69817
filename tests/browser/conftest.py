"""A real core and a real Chromium. Every page that a test opens must leave the console clean."""

import os
import re
import shutil
from functools import cache

import pytest
from django.conf import settings
from playwright.sync_api import expect, sync_playwright

from memories.embedding.files import DEFAULT_MODEL, fetch_model
from tests.engram_site.core.installation import Installation

_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# These spare much work: Chromium's toolbar is made of web pages, and no page lives long enough to gain by optimizing.
_UNUSED = "InitialWebUI PreloadTopChromeWebUI WebUIOmniboxPopup WebUIOmniboxAimPopup WebUIReloadButton PaintHolding"
_UNUSED += " SpareRendererForSitePerProcess HttpsUpgrades MediaRouter OptimizationHints NetworkTimeServiceQuerying"
_FLAGS += [f"--disable-features={','.join(_UNUSED.split())}", "--disable-software-rasterizer"]
_FLAGS += ["--js-flags=--max-opt=1 --single-threaded --min-semi-space-size=32"]

expect.set_options(timeout=20_000)


# Not for the session: while Playwright's event loop runs, Django refuses the other tests their database.
@pytest.fixture(scope="package")
def chromium():
    program = shutil.which("chromium")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_FLAGS)


@pytest.fixture(scope="package")
def core(tmp_path_factory):
    model = fetch_model(DEFAULT_MODEL, settings.ENGRAM_MODELS_DIR)
    installation = Installation(tmp_path_factory.mktemp("browser") / "home", ENGRAM_EMBEDDING_MODEL=model)
    installation.start()
    yield installation
    installation.run("stop")


@pytest.fixture
def admin_token(core):
    return _approving_token(core)


@cache
def _approving_token(core):
    return core.ask("token", "add", core.call("GET", "whoami")["name"], "--approve")["token"]


@pytest.fixture
def complaints():
    """What the console and the page's scripts reported. A test that expects a line removes it."""
    lines = []
    yield lines
    assert lines == []


@pytest.fixture
def open_page(chromium, core, complaints):
    """A page in a browser profile of its own."""
    contexts = []

    def opened(**options):
        contexts.append(chromium.new_context(base_url=core.home.launch().local_url, **options))
        page = contexts[-1].new_page()
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        return page

    yield opened
    for context in contexts:
        context.close()


@pytest.fixture
def join(open_page, core, admin_token):
    """Invite a person, who follows the link and chooses a password. Returns their page."""

    def joined(name, **options):
        page = open_page(**options)
        page.goto(core.call("POST", "invitations", token=admin_token, name=name)["url"])
        page.get_by_label("New password").fill("a long enough phrase")
        page.get_by_label("The same again").fill("a long enough phrase")
        page.get_by_role("button", name="Join").click()
        page.wait_for_url(re.compile("/memories$"))
        return page

    return joined

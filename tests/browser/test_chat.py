"""The chat page against a core of its own, which has a scripted language model."""

import threading

import pytest
from django.conf import settings
from playwright.sync_api import expect

from memories.embedding.files import DEFAULT_MODEL, fetch_model
from tests.browser.checks import violations
from tests.engram_site.core.installation import Installation
from tests.language_model import NAME, sentence, serving

NOTE = "The staging database listens on port 5433 and <b>restarts nightly</b>."


@pytest.fixture(scope="module")
def scripted():
    with serving() as server:
        yield server


@pytest.fixture(scope="module")
def core(tmp_path_factory, scripted):
    installation = Installation(
        tmp_path_factory.mktemp("chat") / "home",
        ENGRAM_EMBEDDING_MODEL=fetch_model(DEFAULT_MODEL, settings.ENGRAM_MODELS_DIR),
        ENGRAM_LANGUAGE_MODEL=NAME,
        ENGRAM_LANGUAGE_MODEL_URL=scripted.url,
    )
    installation.start()
    yield installation
    installation.run("stop")


def test_a_reply_appears_as_it_is_written_and_can_be_pinned(join, scripted):
    first, second, go_on = "It listens on port 5433.", "It <b>restarts nightly</b>.", threading.Event()
    scripted.says(lambda data: [sentence(data, "port 5433", first), go_on, sentence(data, "restarts nightly", second)])
    page = join("cy")
    page.get_by_role("link", name="Chat").click()
    message = page.get_by_label("Your message")
    message.fill(f"Remember this: {NOTE}")
    message.press("Enter")
    expect(page.get_by_text("Remembered.")).to_be_visible()
    page.wait_for_load_state()

    message.fill("Which port does the staging database listen on?")
    message.press("Enter")
    expect(page.locator(".written")).to_have_text(f"{first}1")
    expect(message).to_have_value("")
    go_on.set()
    expect(page.locator(".written")).to_have_text(f"{first}1 {second}1")

    page.get_by_role("button", name="Pin the reply").click()
    expect(page.get_by_text("Pinned as a private note")).to_be_visible()
    assert violations(page) == []

"""A browser's own rules decide whether the consent form may send a person back to another origin."""

import re
from urllib.parse import urlencode

import httpx

from tests.browser.checks import violations


def test_a_person_signs_in_consents_and_is_sent_back(core, join, open_page):
    url = core.home.launch().local_url
    back = f"{url.replace('127.0.0.1', 'localhost')}/sign-in"
    details = {"client_name": "A connector", "redirect_uris": [back]}
    client_id = httpx.post(f"{url}/register", json=details, trust_env=False, timeout=60).json()["client_id"]
    join("cleo")
    page = open_page()

    page.goto(f"/authorize?{urlencode({'response_type': 'code', 'client_id': client_id, 'code_challenge': 'c' * 43})}")
    page.get_by_label("Name").fill("cleo")
    page.get_by_label("Password").fill("a long enough phrase")
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("heading", name="Connect A connector?").wait_for()
    assert violations(page) == []
    page.get_by_role("button", name="Allow").click()

    page.wait_for_url(re.compile(rf"{re.escape(back)}\?code="))

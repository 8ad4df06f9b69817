from functools import partial

from playwright.sync_api import expect

from tests.browser.checks import violations


def test_an_agent_proposes_and_the_brief_has_it_only_after_an_admin_approves(core, open_page):
    lead = partial(core.call, token=core.ask("user", "add", "lee", "--org", "guild", "--admin")["token"])
    agent = partial(core.call, token=lead("POST", "agents", name="linter")["token"])
    page = open_page()
    page.goto(core.ask("user", "link", "lee", "--org", "guild")["url"])
    page.goto("/notes")
    page.get_by_role("link", name="New note").click()
    page.get_by_label("Title").fill("Commits")
    page.get_by_label("Wording").fill("Keep a subject under 60 characters.")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#notices")).to_contain_text("in the next brief")
    before = agent("POST", "brief")["text"]
    assert "under 60 characters" in before

    agent("POST", "proposals", title="Commits", body="Keep a subject under 50 characters.")
    assert agent("POST", "brief")["text"] == before

    page.goto("/inbox")
    expect(page.locator("del")).to_have_text("60")
    expect(page.locator("ins")).to_have_text("50")
    assert violations(page) == []
    page.get_by_role("button", name="Approve").click()
    expect(page.locator("#notices")).to_contain_text("Approved")

    assert agent("POST", "brief")["text"] == before.replace("60", "50")

import re

from tests.cast import Caller
from tests.engram_site.explorer.browsing import HTMX, refusal, send, words


def issued(browser, path, **fields):
    return Caller(re.search(r"egm_\w+", browser.post(path, fields, headers=HTMX).text)[0], "")


def test_a_token_has_what_was_ticked_and_is_shown_once(ana):
    browser = ana.browser()
    browser.get("/memories?in=shop")
    tool = issued(browser, "/tokens/new", label="editor", abilities=["recall"], project="")
    me = tool.get("whoami")
    assert (me["abilities"], me["bound_project"]) == (["recall"], None)
    assert tool.token not in browser.get("/tokens").text
    send(browser, f"/tokens/{ana.get('tokens')['results'][0]['id']}/revoke")
    tool.get("whoami", expect=401)


def test_a_token_with_nothing_ticked_does_not_get_the_default(ana):
    assert refusal(ana.browser(), "/tokens/new", label="editor").startswith("Abilities:")


def test_an_agent_is_made_viewed_paused_and_archived(ana):
    browser = ana.browser()
    agent = issued(browser, "/agents/new", name="reviewer")
    agent.remember("The linter runs first.")
    ana.remember("My salary review is in May.")
    page = f"/agents/{agent.get('whoami')['id']}"
    assert "linter" in words(browser.get(page)) and "salary" not in words(browser.get(page))
    assert "It cannot work there" in words(browser.get(page, {"project": "shop"}))
    send(browser, f"{page}/pause")
    assert agent.send("GET", "whoami").status_code in (401, 403)
    send(browser, f"{page}/remove")
    assert "reviewer" in words(browser.get("/agents/archive")) and "linter" in words(browser.get(page))
    assert send(browser, f"{page}/erase") == "Deleted 1 memory."


def test_a_projects_settings_are_saved(ana):
    browser, page = ana.browser(), f"/projects/{ana.get('projects/shop')['id']}"
    send(browser, f"{page}/folders", folder="/src/shop")
    send(browser, f"{page}/update", name="store", remote="", default_exposure="project")
    memory = ana.remember("We deploy on Tuesdays.", project="/src/shop/api", context="chat")
    assert (memory["project"], memory["exposure"]) == ("store", "project")
    assert send(browser, f"{page}/delete") == "Deleted the project and 1 memory."


def test_only_an_admin_is_offered_changes_to_members(admin, ana):
    assert "Disable" not in words(ana.browser().get("/members"))
    hers, browser = ana.browser(), admin.browser()
    assert "Disable" in words(browser.get("/members"))
    send(browser, f"/members/{ana.get('whoami')['id']}/disable")
    assert hers.get("/memories").status_code == 302
    assert "at least one active admin" in refusal(browser, f"/members/{admin.get('whoami')['id']}/role", admin="false")


def test_the_audit_trail_names_who_got_what(ana, bo):
    ana.grant(bo, project="shop")
    assert "Shared shop → bo" in words(ana.browser().get("/audit"))

import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

DEPLOY, HUNCH = "We deploy on Tuesdays.", "Maybe the cart cache has a race."
MARKUP = "<img src=x onerror=alert(1)> <b hx-get=/nowhere hx-trigger=load>stays text</b>"


def remember(page, note, exposure=None):
    page.keyboard.press("c")
    expect(page.get_by_label("What should Engram keep?")).to_be_focused()
    page.keyboard.insert_text(note)
    if exposure:
        page.get_by_role("dialog").get_by_role("combobox", name="Exposure").select_option(exposure)
    with page.expect_navigation():
        page.keyboard.press("Control+Enter")


def assert_accessible(page):
    violations = Axe().run(page).response["violations"]
    serious = [v for v in violations if v["impact"] in ("serious", "critical")]
    assert [(v["id"], node["html"]) for v in serious for node in v["nodes"]] == []


def test_a_newcomer_signs_in_remembers_and_finds_by_keyboard(join):
    page = join("cy")
    page.get_by_role("button", name="Sign out").click()
    page.get_by_label("Name", exact=True).fill("cy")
    page.get_by_label("Password").fill("a long enough phrase")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Welcome, cy")).to_be_visible()

    remember(page, DEPLOY)
    expect(page.locator("#notices")).to_have_text("Remembered in Home. Only you can read it.")
    remember(page, MARKUP)
    expect(page.get_by_role("link", name=MARKUP)).to_be_visible()

    page.keyboard.press("/")
    page.keyboard.type("when do we deploy")
    expect(page).to_have_url(re.compile("q=when.do.we.deploy"))
    page.get_by_text("Why this result").first.click()
    expect(page.get_by_text("Uses your words").first).to_be_visible()
    assert_accessible(page)

    page.keyboard.press("j")
    page.keyboard.press("k")
    page.keyboard.press("Enter")
    expect(page.locator(".statement")).to_have_text(DEPLOY)
    assert_accessible(page)
    assert "Tuesdays" not in page.evaluate("JSON.stringify([localStorage, sessionStorage, document.cookie])")


def test_a_project_is_shared_seen_by_the_other_and_revoked(join):
    ana, bo = join("ana", color_scheme="dark"), join("bo")
    ana.goto("/projects")
    ana.get_by_role("link", name="New project").click()
    ana.get_by_label("Name", exact=True).fill("shop")
    with ana.expect_navigation():
        ana.keyboard.press("Enter")
    remember(ana, DEPLOY)
    remember(ana, HUNCH, exposure="private")

    ana.get_by_role("link", name="Share project").click()
    dialog = ana.get_by_role("dialog")
    expect(dialog).to_contain_text("1 memory goes, 1 is held back")
    dialog.get_by_role("checkbox", name="bo").check()
    dialog.get_by_text("See what is held back").click()
    assert_accessible(ana)
    dialog.get_by_role("checkbox", name="Select: Maybe").check()
    dialog.get_by_role("button", name="Let the ticked ones go").click()
    expect(dialog).to_contain_text("2 memories go, none is held back")
    dialog.get_by_role("button", name="Share").click()
    expect(ana.locator("#notices")).to_have_text("Shared the project “shop” with bo.")

    bo.reload()
    expect(bo.get_by_text("Borrowed from ana")).to_have_count(2)

    ana.goto("/sharing")
    ana.get_by_role("button", name="Revoke: bo").click()
    ana.get_by_role("dialog").get_by_role("button", name="Revoke").click()
    expect(ana.get_by_text("You share nothing")).to_be_visible()
    bo.reload()
    expect(bo.get_by_role("heading", name="Welcome, bo")).to_be_visible()


def test_on_a_phone_a_refusal_keeps_the_form_and_a_deletion_asks_first(join, complaints):
    page = join("di", viewport={"width": 360, "height": 740})
    remember(page, DEPLOY)
    page.get_by_role("checkbox", name="Select all").check()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Cancel").click()
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.locator("#notices")).to_have_text("Deleted 1 memory.")

    page.get_by_role("button", name="Menu").click()
    page.get_by_role("link", name="Projects", exact=True).click()
    page.get_by_role("link", name="New project").click()
    page.get_by_label("Name", exact=True).fill("home")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("neither 'home' nor 'all'")
    expect(page.get_by_label("Name", exact=True)).to_have_value("home")
    complaints[:] = [line for line in complaints if "400" not in line]

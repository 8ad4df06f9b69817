import re
from functools import partial

from playwright.sync_api import expect

from tests.browser.checks import violations
from tests.engram_site.core.installation import eventually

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
    assert violations(page) == []


def connect_a_tool(page, core):
    """From the first-run page. Returns a way to call the API with the token that it shows."""
    page.get_by_role("link", name="Or make a token").click()
    page.get_by_role("checkbox", name="Share them, and manage agents").check()
    page.get_by_role("dialog").locator("[name=label]").fill("my-tool")
    page.keyboard.press("Enter")
    token = page.get_by_role("textbox", name="Token", exact=True).input_value()
    with page.expect_navigation():
        page.get_by_role("button", name="Done").click()
    return partial(core.call, token=token)


def press_and_wait(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def poll_now(page):
    """As when the tab comes to the front, which spares waiting for the next poll."""
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def test_on_the_first_run_a_tool_is_connected_and_its_writes_show_by_themselves(join, core):
    page = join("fay")
    expect(page.get_by_text("engram setup")).to_be_visible()
    assert_accessible(page)
    tool = connect_a_tool(page, core)
    tool("POST", "remember", note="Fraud scores come from Kestrel.")
    expect(page.get_by_role("link", name="Fraud scores come from Kestrel.")).to_be_visible()

    page.keyboard.press("g")
    press_and_wait(page, "p")
    tool("POST", "remember", note="Kestrel is refit by Priya each month.")
    poll_now(page)
    page.get_by_role("link", name="1 new memory").click()
    page.get_by_role("link", name="Fraud scores").click()
    page.get_by_role("main").get_by_role("link", name="Graph").click()

    name = page.get_by_role("link", name="Priya, in 1 memory here")
    name.hover()
    before = name.bounding_box()
    page.mouse.down()
    page.mouse.move(before["x"] + 150, before["y"] + 40, steps=3)
    page.mouse.up()
    eventually(lambda: name.bounding_box()["x"] > before["x"] + 50)
    expect(page).to_have_url(re.compile("memory="))
    name.click()
    expect(page.get_by_role("heading", name="Around Priya")).to_be_visible()


def test_on_the_first_run_history_is_imported_and_the_demo_is_offered(join):
    page = join("ida")
    expect(page.get_by_text("engram demo")).to_be_visible()
    page.get_by_role("link", name="Import a file").click()
    notes = {"name": "notes.csv", "mimeType": "text/csv", "buffer": f"text,date\n{DEPLOY},2024-03-04\n".encode()}
    page.get_by_label("Choose files").set_input_files(notes)
    with page.expect_navigation():
        page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_role("link", name="Memories", exact=True).click()
    expect(page.locator(".memory", has_text=DEPLOY)).to_contain_text("4 Mar 2024")


def test_recaps_are_triaged_by_keyboard(join, core):
    page = join("gil")
    token = connect_a_tool(page, core)("POST", "agents", name="helper")["token"]
    page.keyboard.press("g")
    press_and_wait(page, "i")
    for note in (DEPLOY, HUNCH):
        core.call("POST", "suggest", token=token, to="gil", items=[{"note": note}])
    poll_now(page)
    expect(page.locator("[data-count=inbox]")).to_have_text("2")
    expect(page.locator(".entries > li")).to_have_count(2)

    page.keyboard.press("j")
    page.keyboard.press("j")
    expect(page.locator("#entry textarea")).to_have_value(DEPLOY)
    press_and_wait(page, "a")
    expect(page.locator("#notices")).to_have_text("Accepted: 1 memory kept.")
    press_and_wait(page, "r")
    expect(page.locator("[data-count=inbox]")).to_be_hidden()
    page.keyboard.press("g")
    press_and_wait(page, "m")
    expect(page.locator(".memory-text")).to_have_text([DEPLOY])


def test_a_conflict_is_resolved_undone_and_resolved_the_other_way(join):
    page, older, newer = join("hal"), "The API listens on port 8080.", "The API listens on port 9090."
    remember(page, older)
    remember(page, newer)
    expect(page.locator("#notices")).to_contain_text("may contradict")
    page.get_by_role("link", name="Inbox").click()
    expect(page.locator("#entry del")).to_have_text("8080.")
    assert_accessible(page)
    with page.expect_navigation():
        page.get_by_role("button", name="Keep older").click()
    assert_accessible(page)
    press_and_wait(page, "z")
    with page.expect_navigation():
        page.locator("#entry").get_by_role("button", name="Keep newer").click()
    page.get_by_role("link", name="Memories", exact=True).click()
    expect(page.locator(".memory-text")).to_have_text([newer])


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

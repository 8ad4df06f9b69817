from tests.cast import person
from tests.engram_site.explorer.browsing import HTMX, refusal, send, words

DEPLOY, HUNCH, SALARY = "We deploy on Tuesdays.", "Maybe the cart cache races.", "My salary review is in May."


def test_the_dialog_previews_both_keys_and_widens_only_what_is_ticked(ana, bo):
    ana.remember(DEPLOY, project="shop")
    hunch = ana.remember(HUNCH, project="shop", context="bug")["id"]
    ana.remember(SALARY, project="shop", exposure="private")
    browser = ana.browser()
    assert "1 memory goes, 2 are held back" in words(browser.get("/share?project=shop", headers=HTMX))
    widened = browser.post("/share/widen", {"project": "shop", "memories": hunch}, headers=HTMX)
    assert "2 memories go, 1 is held back" in words(widened)
    assert bo.reads() == set()
    assert send(browser, "/share", project="shop", to="bo", lifetime="") == "Shared the project “shop” with bo."
    assert bo.reads() == {DEPLOY, HUNCH}


def test_a_context_is_shared_from_any_project(ana, bo):
    ana.remember(HUNCH, project="shop", context="bug")
    browser = ana.browser()
    browser.get("/memories?in=home")
    send(browser, "/share", context=ana.get("contexts/bug")["id"], find=" Bo ")
    assert bo.reads() == {HUNCH}


def test_several_memories_go_to_several_people_or_to_none(ana, bo):
    cy, browser = person("cy"), ana.browser()
    ids = [ana.remember(note)["id"] for note in (DEPLOY, HUNCH)]
    assert refusal(browser, "/share", memories=ids) == "Choose who gets it."
    assert "No such user" in refusal(browser, "/share", memories=ids, to=["bo", "nobody"])
    assert bo.reads() == set()
    send(browser, "/share", memories=ids, to=["bo", "cy"])
    assert bo.reads() == cy.reads() == {DEPLOY, HUNCH}


def test_the_picker_names_an_agents_person_and_keeps_who_is_ticked(ana, bo, scout):
    picker = words(bo.browser().get("/share/people", {"find": "sco", "to": "ana"}, headers=HTMX))
    assert picker.startswith("A ana") and "scout is an agent. ana is responsible for it" in picker


def test_terms_reach_the_grant_and_are_listed(ana, scout):
    browser = ana.browser()
    terms = {"pin_project": "shop", "may_delegate": "true", "lifetime": "day", "reason": "review"}
    send(browser, "/share", memories=ana.remember(DEPLOY)["id"], to="scout", **terms)
    assert (scout.reads(), scout.reads(project="ana/shop")) == (set(), {DEPLOY})
    listed = words(browser.get("/sharing"))
    assert all(part in listed for part in (DEPLOY, "Only in shop", "May lend", "review", "Ends in 23"))


def test_a_revoke_holds_and_the_read_stays_in_the_log(ana, bo):
    grant = ana.grant(bo, memory=ana.remember(DEPLOY)["id"])
    hers, his = ana.browser(), bo.browser()
    assert "ana shares one memory" in words(his.get("/sharing/with-me"))
    assert DEPLOY in words(his.get("/memories"))
    send(hers, f"/sharing/grants/{grant['id']}/revoke")
    assert DEPLOY not in words(his.get("/memories"))
    assert DEPLOY in words(hers.get("/sharing/reads")).partition("bo saw 1 memory in a list")[2]


def test_a_hand_off_is_marked_and_can_be_ended(ana, bo):
    browser, memory = ana.browser(), ana.remember(DEPLOY)["id"]
    send(browser, "/share", memories=memory, to="bo", how="handoff", ttl_seconds="3600", working_notes=HUNCH)
    assert ana.get("grants")["results"] == []
    assert f"{DEPLOY} Hand-off from ana" in words(bo.browser().get("/memories"))
    assert "bo has a copy of 2 memories" in words(browser.get("/sharing/handoffs"))
    send(browser, f"/sharing/grants/{ana.get('handoffs')['results'][0]['id']}/revoke")
    assert bo.reads() == set()


def test_a_project_passes_to_the_successor_who_accepts(ana, bo):
    ana.remember(DEPLOY, project="shop")
    send(ana.browser(), f"/projects/{ana.get('projects/shop')['id']}/transfer", to="bo")
    browser = bo.browser()
    assert "ana offers you the project shop" in words(browser.get("/sharing/transfers"))
    accepted = send(browser, f"/sharing/transfers/{bo.get('transfers')['results'][0]['id']}/accept", name="store")
    assert accepted == "“store” is yours now, with 1 memory."


def test_the_dialog_offers_agents_but_not_those_that_exist_for_one_task(ana, scout):
    helper = ana.post("tasks", name="Review")["agent"]
    offered = words(ana.browser().get("/share", {"project": "shop"}))
    assert "scout" in offered and helper not in offered
    assert f"{helper} Active For the task “Review”" in words(ana.browser().get("/agents"))
    assert helper in {user["name"] for user in ana.get("users")["results"]}

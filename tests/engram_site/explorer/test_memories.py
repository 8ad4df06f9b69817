import re

from engram_site.explorer.words import SIGNALS
from memories.models import Source
from tests.cast import run_worker
from tests.engram_site.explorer.browsing import HTMX, refusal, send, words

DEPLOY, TEA, PORT = "We deploy on Tuesdays.", "I like green tea.", "The staging database listens on port 6543."


def test_a_newcomer_is_shown_where_to_start(bo):
    assert "Connect an agent" in words(bo.browser().get("/", follow=True))


def test_remember_says_who_can_read_it(ana, bo):
    ana.grant(bo, project="shop")
    browser = ana.browser()
    assert send(browser, "/remember", note=TEA, project="home") == "Remembered in Home. Only you can read it."
    assert send(browser, "/remember", note=DEPLOY, project="shop") == "Remembered in shop. You and bo can read it."
    assert bo.reads() == {DEPLOY}


def test_a_form_gives_the_same_source_as_the_api(ana):
    send(ana.browser(), "/remember", note="One line\r\nand the next", tags=" a, b ,,a", context="", exposure="")
    memory = ana.get("memories")["results"][0]
    assert memory["tags"] == ["a", "b"]
    assert ana.get(f"sources/{memory['provenance']['source']}/verbatim")["text"] == "One line\nand the next"


def test_a_refusal_is_shown_with_and_without_htmx(ana):
    browser = ana.browser()
    assert refusal(browser, "/remember", note="  ") == "Note: This field may not be blank."
    assert "Note: This field may not be blank." in words(browser.post("/remember", {"note": " "}), 400)


def test_search_answers_htmx_with_results_reasons_and_a_tidy_url(ana):
    for note in (DEPLOY, TEA, PORT):
        ana.remember(note)
    response = ana.browser().get("/memories", {"q": "when do we deploy", "type": ""}, headers=HTMX)
    assert re.search(f"best first.*{DEPLOY}.*Why this result.*Uses your words", words(response))
    assert TEA not in response.text and "<html" not in response.text
    assert response["HX-Replace-Url"] == "/memories?q=when+do+we+deploy"
    assert "no-store" in response["Cache-Control"]


def test_every_signal_has_plain_words(ana):
    ana.remember(DEPLOY)
    assert ana.post("recall", query="deploy", explain=True)["results"][0]["signals"].keys() <= SIGNALS.keys()


def test_filters_narrow_the_list_and_the_search_alike(ana, bo):
    ana.grant(bo, memory=ana.remember("Ana deploys on Tuesdays.")["id"])
    bo.remember("Bo deploys on Fridays.")
    browser = bo.browser()
    for query in ("", "deploys"):
        borrowed = words(browser.get("/memories", {"q": query, "borrowed": "true"}))
        assert "Tuesdays. Borrowed from ana" in borrowed and "Fridays" not in borrowed
        own = words(browser.get("/memories", {"q": query, "borrowed": "false"}))
        assert "Fridays" in own and "Tuesdays" not in own


def test_the_switcher_holds_until_its_project_goes(ana):
    ana.remember(DEPLOY, project="shop")
    other = ana.post("projects", name="garden")["id"]
    memory = ana.remember(PORT, project="shop")["id"]
    browser = ana.browser()
    browser.get("/memories", {"in": other})
    assert DEPLOY not in words(browser.get("/memories"))
    assert PORT in words(browser.get(f"/memories/{memory}"))
    ana.delete(f"projects/{other}")
    assert DEPLOY in words(browser.get("/memories"))
    assert browser.get("/memories", {"in": other}).status_code == 404


def test_older_pages_keep_the_filters(ana):
    ana.post("remember/batch", items=[{"note": f"Room {n} is free.", "project": "shop"} for n in range(3)])
    browser = ana.browser()
    older = re.search(r'href="([^"]*)" rel="next"', browser.get("/memories?exposure=project&limit=2").text)[1]
    assert "exposure=project" in older
    assert re.findall(r"Room \d", words(browser.get(older.replace("&amp;", "&")))) == ["Room 0"]


def test_bulk_changes_are_all_or_nothing(ana, bo):
    mine = [ana.remember(note, project="shop")["id"] for note in (DEPLOY, PORT)]
    browser = ana.browser()
    assert refusal(browser, "/memories/delete", memories=[*mine, bo.remember(TEA)["id"]]) == "No such memory."
    assert ana.reads() == {DEPLOY, PORT}
    assert "Changed 2 memories" in send(browser, "/memories/exposure", memories=mine, exposure="private")
    assert ana.reads(exposure="private") == {DEPLOY, PORT}
    assert send(browser, "/memories/delete", memories=mine) == "Deleted 2 memories."
    assert ana.reads() == set()


def test_deleting_says_when_a_transcript_keeps_the_words(ana):
    ana.post("conversations", context="chat", messages=[{"speaker": "Ana", "text": DEPLOY}])
    run_worker()
    ids = [ana.get("memories")["results"][0]["id"], ana.remember(TEA)["id"]]
    assert "still holds these words" in send(ana.browser(), "/memories/delete", memories=ids)


def test_a_memorys_page_tells_its_owner_more_than_its_borrower(ana, bo):
    memory = ana.remember(DEPLOY, project="shop", intent="for new hires", tags=["release"])["id"]
    ana.grant(bo, project="shop", reason="on call")
    borrowed = words(bo.browser().get(f"/memories/{memory}"))
    own = words(ana.browser().get(f"/memories/{memory}"))
    assert "Borrowed from ana" in borrowed
    for detail in ("for new hires", "#release", "bo has the project shop", "on call", "bo saw it by opening it"):
        assert detail in own and detail not in borrowed


def test_a_memorys_page_marks_its_place_in_the_source(ana):
    messages = [{"id": "1", "speaker": "Bo", "text": TEA}, {"id": "2", "speaker": "Ana", "text": DEPLOY}]
    ana.post("conversations", context="chat", messages=messages)
    run_worker()
    [memory] = [memory for memory in ana.get("memories")["results"] if memory["text"] == DEPLOY]
    assert f"<mark>{DEPLOY}</mark>" in ana.browser().get(f"/memories/{memory['id']}").text


def test_emptying_the_tags_removes_them(ana):
    memory = ana.remember(DEPLOY, tags=["release"])["id"]
    send(ana.browser(), f"/memories/{memory}/update", tags="", commitment="locked")
    changed = ana.get(f"memories/{memory}")
    assert (changed["tags"], changed["commitment"]) == ([], "locked")


def test_a_failed_source_is_listed_and_can_be_retried(ana):
    source = ana.post("conversations", context="chat", messages=[{"speaker": "Ana", "text": DEPLOY}])["id"]
    with ana.tenant():
        Source.objects.update(status="failed", error="The model was missing.")
    browser = ana.browser()
    assert "The model was missing. Retry" in words(browser.get("/sources?status=failed"))
    send(browser, f"/sources/{source}/retry")
    run_worker()
    assert ana.reads() == {DEPLOY}

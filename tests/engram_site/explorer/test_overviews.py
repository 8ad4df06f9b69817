"""News, the map of who can see what, and the system page."""

import re
from html import unescape

from memories.models import Source
from tests.cast import run_worker
from tests.engram_site.explorer.browsing import send, words

DEPLOY, TEA = "We deploy on Tuesdays.", "I like green tea."


def test_a_page_hears_of_what_is_new_where_it_works_and_reads_nothing(ana, bo):
    bo.remember(TEA)
    browser = bo.browser()
    everywhere, at_home = (
        unescape(re.search(r'data-pulse="(.*?)"', browser.get("/projects", {"in": place}).text)[1])
        for place in ("all", "home")
    )
    assert browser.get(everywhere).json()["arrived"] == 0
    ana.grant(bo, memory=ana.remember(DEPLOY)["id"])
    ana.remember(TEA)
    ana.post("suggest", to="bo", items=[{"note": "Room 4 is free."}])
    news = browser.get(everywhere).json()
    assert (news["arrived"], news["counts"]["inbox"], browser.get(at_home).json()["arrived"]) == (1, 1, 0)
    assert 'data-count="inbox">1<' in browser.get("/projects").text
    assert ana.get("reads")["results"] == []


def test_the_map_counts_what_each_reader_can_really_read(ana, bo, scout):
    for n, exposure in enumerate(("project", "project", "context", "private")):
        last = ana.remember(f"Room {n} is booked.", project="shop", context="chat", exposure=exposure)["id"]
    ana.post(f"memories/{ana.remember(DEPLOY, project='shop')['id']}/retire")
    ana.grant(bo, project="shop")
    ana.grant(scout, context="chat")
    assert (len(bo.reads()), len(scout.reads())) == (2, 3)
    ana.grant(bo, memory=last)
    ana.post("handoffs", to="scout", notes=[TEA])
    page = words(ana.browser().get("/sharing/map"))
    assert re.search("bo 2 memories through the project shop .* 1 memory named one by one", page)
    assert re.search("scout 3 memories through the context chat .* 1 hand-off", page)
    assert "Only you can see" in words(bo.browser().get("/sharing/map"))


def test_the_system_page_shows_ones_own_failures_and_retries_them(ana, bo):
    browser = ana.browser()
    for n, caller in enumerate((ana, ana, ana, bo)):
        caller.post("conversations", context=f"chat {n}", messages=[{"speaker": "Ana", "text": DEPLOY}])
    with ana.tenant():
        Source.objects.exclude(context__name="chat 0").update(status="failed", error="It broke.")
        Source.objects.update(due_at="2001-01-01T00:00:00Z")
    page = words(browser.get("/system"))
    assert "In the queue 1" in page and "2 could not be turned" in page and "busy or has stopped" in page
    assert send(browser, "/system/retry") == "Engram is trying 2 sources again."
    run_worker()
    page = words(browser.get("/system"))
    assert "Memories 3" in page and "Nothing has failed" in page and "has stopped" not in page


def test_a_long_transcript_is_read_a_page_at_a_time(ana):
    messages = [{"speaker": "Ana", "text": f"Line {n}."} for n in range(101)]
    url, browser = f"/sources/{ana.post('conversations', context='chat', messages=messages)['id']}", ana.browser()
    first, second = words(browser.get(url)), words(browser.get(url, {"offset": 100}))
    assert "Line 99." in first and "Line 100." not in first and "Later" in first and "Earlier" not in first
    assert "Line 100." in second and "Line 99." not in second and "Earlier" in second and "Later" not in second


def test_what_is_pending_is_counted_for_whoever_must_act(admin, ana, bo, scout):
    scout.post("suggest", to="ana", items=["Use uv."])
    ana.post("projects/shop/transfer", to="bo")
    source = bo.remember("Use tabs.")["provenance"]["source"]
    with bo.tenant():
        Source.objects.filter(id=source).update(status="failed")
    assert ana.get("pending") == {"inbox": 1, "failed_sources": 0, "transfers": 0}
    assert bo.get("pending") == {"inbox": 0, "failed_sources": 1, "transfers": 1}

    scout.post("proposals", title="Commits", body="Keep them small.")

    assert [caller.get("pending")["inbox"] for caller in (admin, ana, bo)] == [1, 1, 0]

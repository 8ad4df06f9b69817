import re
from datetime import timedelta

import time_machine
from django.utils import timezone

from tests.engram_site.explorer.browsing import HTMX, refusal, send

DEPLOY, TEA = "We deploy on Tuesdays.", "I like green tea."


def ticket_for(browser, path, **fields):
    """What the Undo button on the next page would send, if there is one."""
    assert browser.post(path, fields, headers=HTMX).status_code == 200
    return next(iter(re.findall(r'name="ticket" value="(\w+)"', browser.get("/account").text)), None)


def test_each_memory_gets_its_own_exposure_back(ana):
    browser, before = ana.browser(), ["context", "project"]
    ids = [ana.remember(DEPLOY, project="shop", context="chat")["id"], ana.remember(TEA, project="shop")["id"]]
    ticket = ticket_for(browser, "/memories/exposure", memories=ids, exposure="private")
    assert send(browser, "/undo", ticket=ticket) == "Undone."
    assert [ana.get(f"memories/{memory}")["exposure"] for memory in ids] == before
    assert "once" in refusal(browser, "/undo", ticket=ticket)


def test_several_are_retired_and_come_back_by_undo_or_from_the_retired_list(ana):
    browser, ids = ana.browser(), [ana.remember(note)["id"] for note in (DEPLOY, TEA)]
    ticket = ticket_for(browser, "/memories/retire", memories=ids)
    assert ana.reads() == set()
    send(browser, "/undo", ticket=ticket)
    assert ana.reads() == {DEPLOY, TEA}
    send(browser, "/memories/retire", memories=ids)
    assert send(browser, "/memories/restore", memories=ids[:1]) == "Restored 1 memory."
    assert ana.reads() == {DEPLOY}


def test_a_revoked_share_comes_back_on_the_same_terms(ana, bo):
    browser, memory = ana.browser(), ana.remember(DEPLOY, project="shop")["id"]
    for target in ({"project": "shop"}, {"memory": memory}):
        grant = ana.grant(bo, reason="on call", expires_at="2999-01-01", **target)
        ticket = ticket_for(browser, f"/sharing/grants/{grant['id']}/revoke")
        assert bo.reads() == set()
        send(browser, "/undo", ticket=ticket)
        [again] = ana.get("grants")["results"]
        assert again == grant | {"id": again["id"], "created_at": again["created_at"]} and bo.reads() == {DEPLOY}
        ana.delete(f"grants/{again['id']}")


def test_a_pinned_share_asks_first_since_it_cannot_be_undone(ana, scout):
    browser, grant = ana.browser(), ana.grant(scout, project="shop", pin_project="shop")
    assert "hx-confirm" in browser.get("/sharing").text
    assert ticket_for(browser, f"/sharing/grants/{grant['id']}/revoke") is None


def test_an_older_or_stale_offer_undoes_nothing(ana):
    browser = ana.browser()
    older, last = [ticket_for(browser, f"/memories/{ana.remember(note)['id']}/retire") for note in (DEPLOY, TEA)]
    refusal(browser, "/undo", ticket=older)
    with time_machine.travel(timezone.now() + timedelta(minutes=11)):
        refusal(browser, "/undo", ticket=last)
    assert ana.reads() == set()

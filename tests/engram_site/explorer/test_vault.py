import re

from django.core.files.base import ContentFile

from tests.engram_site.explorer.browsing import HTMX, refusal, send, words


def test_a_file_is_stored_delegated_redeemed_and_purged(ana, bo):
    hers, his = ana.browser(), bo.browser()
    untouched = dict.fromkeys(("memory", "artifact", "replication", "ttl_days", "encrypt"), "")
    assert "Choose one thing" in refusal(hers, "/vault/new", file="", **untouched)
    assert "1 replica." in send(hers, "/vault/new", file=ContentFile(b"<p>Deed", "<b>deed.html"), **untouched)
    page = f"/vault/objects/{ana.get('vault')['results'][0]['cid']}"
    assert "<b>deed.html" in words(hers.get("/vault")) and "1 of 3" in words(hers.get(page))

    issued = hers.post(f"{page}/delegate", {"to": "bo", "ttl_seconds": 3600}, headers=HTMX)
    token = re.search(r'value="(ey.*?)"', issued.text)[1]
    assert "for you" in words(his.post("/vault/verify", {"token": f"{token[:50]}\r\n{token[50:]}"}, headers=HTMX))
    download = his.post("/vault/redeem", {"token": token})
    assert b"".join(download.streaming_content) == b"<p>Deed" and "attachment" in download["Content-Disposition"]

    send(hers, f"{page}/prune")
    assert "deed" not in words(hers.get("/vault")) and "deed" in words(hers.get("/vault/inactive"))
    send(hers, f"{page}/purge")
    assert hers.get(page).status_code == 404


def test_a_memory_is_stored_by_its_link_and_deleting_it_says_that_the_copy_remains(ana):
    browser, memory = ana.browser(), ana.remember("The boiler is serviced in May.")["id"]
    send(browser, "/vault/new", memory=f"http://testserver/memories/{memory}?in=all ")

    assert "The vault still has a copy" in send(browser, f"/memories/{memory}/delete")

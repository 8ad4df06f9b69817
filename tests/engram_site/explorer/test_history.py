from django.utils.html import escape

from memories.tasks import apply_uses


def test_a_correction_shows_in_the_history_and_on_the_timeline(ana):
    old, browser = ana.remember("The port is <b>8080</b>."), ana.browser()

    moved = browser.post(f"/memories/{old['id']}/correct", {"note": "The port is 9090.", "occurred_at": ""})

    page = browser.get(moved.url).text
    assert all(part in page for part in ("What you believed when", escape(old["text"]), '<polyline class="importance"'))
    assert f"<del>{escape(old['text'])}</del>" in browser.get("/timeline/changes").text
    assert "held nothing" in browser.get("/timeline/changes", {"ask": "port", "on": "2001-01-01"}).text
    assert "Restore" in browser.get(f"/memories/{old['id']}").text


def test_the_brief_page_shows_exactly_what_an_agent_is_told_and_strengthens_nothing(ana):
    memory = ana.remember("Never push to <main>.", type="behavioral")

    page = ana.browser().get("/brief", {"task": "push to main"}).text

    apply_uses()
    assert ana.get(f"memories/{memory['id']}/history")["uses"] == 0
    assert f"<pre>{escape(ana.post('brief', task='push to main')['text'])}</pre>" in page


def test_a_claim_is_checked_from_its_page(ana):
    ana.remember("The API listens on port 8080.")

    assert "Contradicted" in ana.browser().get("/brief/check", {"claim": "The API listens on port 9090"}).text

import json

from tests.engram_site.explorer.browsing import words
from tests.trail.tampering import sealed_event, tamper
from trail.proofs import Receipt


def test_an_event_leads_to_its_receipt(ana):
    browser, link = ana.browser(), f"/audit/receipts/{sealed_event(ana, 'kiln')}"
    assert link in browser.get("/audit").text
    Receipt.model_validate(json.loads(browser.get(link).getvalue())).verify()


def test_an_admin_checks_the_trail(ana, admin):
    browser, event = admin.browser(), sealed_event(ana, "kiln")
    assert "Verified" in words(browser.get("/audit/proof?start=0"))
    tamper(ana, "accounts_auditevent", "DELETE FROM {} WHERE id = %s", event)
    assert "has been removed" in words(browser.get("/audit/proof?start=0"))


def test_an_admin_funds_and_caps_a_wallet_that_its_user_sees(ana, admin):
    browser, wallet = admin.browser(), f"/audit/wallets/{ana.get('wallet')['id']}"
    browser.post(f"{wallet}/fund", {"amount": "12.50"})
    browser.post(f"{wallet}/cap", {"cap": "0.000000001"})
    assert "0.000000001 available" in words(ana.browser().get(wallet))
    browser.post(f"{wallet}/cap", {"cap": ""})
    assert "12.5 available" in words(ana.browser().get("/audit/wallets"))

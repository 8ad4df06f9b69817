from typing import Any

from django.http import HttpResponse
from django.urls import path

from actions.base import Page
from engram_site.explorer.pages.audit import in_words
from engram_site.explorer.visit import Visit, dialog, page


@page
def wallets(visit: Visit) -> HttpResponse:
    prices = visit.call("get_prices")
    is_free = not any(dict(prices).values())
    listed = visit.submit("list_wallets")
    return visit.render(
        "wallets/list.html", page=listed, rows=_spelled(listed), prices=prices.model_dump(), is_free=is_free
    )


@page
def statement(visit: Visit, id: str) -> HttpResponse:
    wallet, lines = visit.call("get_wallet", user=str(id)), visit.submit("get_statement", user=str(id))
    rows = [line | {"phrase": in_words(line["purpose"])} for line in _spelled(lines)]
    return visit.render("wallets/statement.html", wallet=wallet.model_dump(), page=lines, rows=rows)


@dialog
def fund(visit: Visit, id: str) -> HttpResponse:
    if not visit.is_post:
        return _ask(visit, "wallets/fund.html", id)
    wallet = visit.submit("fund_wallet", id).model_dump()
    return visit.done(f"The balance of {wallet['user']} is now {wallet['balance']}.")


@dialog
def cap(visit: Visit, id: str) -> HttpResponse:
    if not visit.is_post:
        return _ask(visit, "wallets/cap.html", id)
    changed = visit.submit("cap_wallet", id) if visit.data.get("cap", "").strip() else visit.call("uncap_wallet", id)
    return visit.done(f"{changed.user} may now spend {changed.model_dump()['available']} more.")


def _ask(visit: Visit, template: str, id: str) -> HttpResponse:
    visit.actor.require_admin()
    return visit.render(template, wallet=visit.call("get_wallet", user=str(id)).model_dump())


def _spelled(listed: Page[Any]) -> list[dict[str, Any]]:
    """With amounts as the API spells them."""
    return [row.model_dump() for row in listed.results]


# No entry in the sidebar: the audit trail's tabs lead here.
PARTS = [
    path("audit/wallets", wallets, name="wallets"),
    path("audit/wallets/<uuid:id>", statement, name="wallet"),
    path("audit/wallets/<uuid:id>/fund", fund, name="wallet-fund"),
    path("audit/wallets/<uuid:id>/cap", cap, name="wallet-cap"),
]

from datetime import timedelta
from decimal import Decimal
from functools import partial

import pytest
from django.utils import timezone

from accounts import wallets
from accounts.ids import new_id
from accounts.prices import storage_cost
from tests.access.races.interleaving import together
from trail.events import operation


def spend(caller, cost):
    try:
        with caller.actor() as actor, operation(actor, "kiln.fired") as event:
            event.charge(Decimal(cost))
    except wallets.OverBudget:
        return False
    return True


def test_a_wallet_starts_empty_and_everything_is_free(ana):
    assert set(ana.get("prices").values()) == {"0"}
    assert [ana.get("wallet")[name] for name in ("funded", "spent", "available", "cap")] == ["0", "0", "0", None]
    assert spend(ana, 0) and not spend(ana, "1e-9")


def test_money_is_exact_and_the_statement_adds_up(ana, admin):
    admin.post("wallets/ana/fund", amount=0.1)
    admin.post("wallets/ANA/fund", amount=" 0.20 ")
    assert [spend(ana, "0.1") for _ in range(4)] == [True, True, True, False]
    assert admin.post("wallets/ana/fund", amount="999999999999.000000001")["balance"] == "999999999999.000000001"
    lines = ana.get("wallet/statement")["results"][:0:-1]
    assert [(line["amount"], line["balance"]) for line in lines] == [
        *[("0.1", "0.1"), ("0.2", "0.3")],
        *[("-0.1", "0.2"), ("-0.1", "0.1"), ("-0.1", "0")],
    ]


def test_the_lower_of_cap_and_funds_is_the_limit(ana, admin):
    admin.post("wallets/ana/fund", amount=10)
    admin.post("wallets/ana/cap", cap=3)
    assert [spend(ana, 2), spend(ana, 2), spend(ana, 1)] == [True, False, True]
    assert admin.post("wallets/ana/cap", cap=0)["available"] == "0" and spend(ana, 0)
    assert admin.post("wallets/ana/cap", cap=100)["available"] == admin.delete("wallets/ana/cap")["available"] == "7"
    assert admin.post("wallets/ana/fund", amount=-8, expect=409)["code"] == "not_enough_funds"
    assert admin.post("wallets/ana/fund", amount=-7)["balance"] == "0"


def test_what_is_no_amount_is_refused(ana, admin):
    for amount in (0, "", "1,5", "$5", "NaN", "inf", "1e-10", "1e13", "1e999999999", True, [1], 123456789.123456789):
        assert "amount" in admin.post("wallets/ana/fund", amount=amount, expect=400)["errors"]
    admin.post("wallets/ana/cap", cap=-1, expect=400)
    admin.post("wallets/ana/cap", cap=None, expect=400)


def test_a_wallet_is_seen_by_its_user_those_above_an_agent_and_admins(ana, scout, bo, admin):
    def seen(caller):
        return {wallet["user"] for wallet in caller.get("wallets")["results"]}

    assert (seen(scout), seen(ana), seen(admin)) == ({"scout"}, {"ana", "scout"}, {"ana", "scout", "bo", "root"})
    scout.get("wallet/statement", user="ana", expect=404)
    ana.post("wallets/scout/fund", amount=1, expect=403)


def test_a_cost_is_rounded_up_and_never_to_nothing(settings):
    settings.ENGRAM_PRICE_GB_DAY = Decimal("0.001")
    assert (storage_cost(10**9, 3, 90), storage_cost(1, 1, 1)) == (Decimal("0.27"), Decimal("1e-9"))


def test_a_hold_counts_until_it_lapses_and_late_work_pays_only_what_is_left(ana, admin, time_machine):
    user_id, hold = admin.post("wallets/ana/fund", amount=10)["id"], new_id()
    with ana.actor() as actor:
        wallets.hold(hold, actor.user_id, Decimal(8), timezone.now() + timedelta(minutes=1))
    assert not spend(ana, 3) and admin.post("wallets/ana/fund", amount=-3, expect=409)
    time_machine.move_to(timezone.now() + timedelta(minutes=2))
    assert spend(ana, 7)
    with ana.tenant():
        assert wallets.settle(hold, user_id, Decimal(5), "late") == 3


@pytest.mark.django_db(transaction=True)
def test_of_fifty_at_once_exactly_the_ten_that_fit_are_paid_for(ana, admin):
    admin.post("wallets/ana/fund", amount=100)
    admin.post("wallets/ana/cap", cap="1.05")
    assert sum(together(*[partial(spend, ana, "0.1")] * 50)) == 10
    assert ana.get("wallet")["spent"] == "1" and len(ana.get("wallet/statement")["results"]) == 1 + 10
    operations = [e["detail"]["operation"] for e in ana.get("audit", limit=200)["results"] if e["verb"] == "kiln.fired"]
    assert len(operations) == 50
    assert len({each["running_total"] for each in operations if each["outcome"] == "done"}) == 10

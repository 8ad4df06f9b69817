from decimal import Decimal

import pytest

from tests.cast import Caller
from tests.language_model import Raw, Status, sentence

FACT = "The kiln is fired on Mondays."
# The scripted model reports 120 tokens in and 30 out.
COST = "0.00018"


@pytest.fixture(autouse=True)
def priced(settings, model):
    settings.ENGRAM_PRICE_MILLION_INPUT_TOKENS, settings.ENGRAM_PRICE_MILLION_OUTPUT_TOKENS = Decimal(1), Decimal(2)
    model.says(lambda data: [sentence(data, FACT, FACT)])


def ask(caller):
    caller.remember(FACT)
    assert FACT in caller.post("ask", question="When is the kiln fired?")["answer"]


def last_operation(caller):
    return next(e["detail"]["operation"] for e in caller.get("audit")["results"] if e["verb"] == "model.called")


def test_a_call_is_paid_for_by_the_tokens_that_it_used(ana, admin):
    admin.post("wallets/ana/fund", amount=1)
    ask(ana)
    assert [ana.get("wallet")[name] for name in ("spent", "held")] == [COST, "0"]
    assert last_operation(ana)["spend"] == COST


def test_a_call_that_might_pass_the_cap_is_not_made_and_the_local_path_answers(ana, admin, model):
    admin.post("wallets/ana/fund", amount=1)
    admin.post("wallets/ana/cap", cap="0.004")
    ask(ana)
    assert model.requests == [] and ana.get("wallet")["spent"] == "0"
    assert last_operation(ana)["reason"] == "over_budget"


def test_a_failed_call_is_free(ana, admin, model):
    admin.post("wallets/ana/fund", amount=1)
    model.says(Status(400))
    ask(ana)
    assert model.requests and ana.get("wallet")["available"] == "1"


def test_an_endpoint_that_reports_too_much_cannot_pass_the_cap(ana, admin, model):
    admin.post("wallets/ana/fund", amount="0.01")
    model.says(Raw(b'data: {"choices": [], "usage": {"prompt_tokens": 1%s}}\n\n' % (b"0" * 30)))
    ask(ana)
    assert len(model.requests) == 1 and 0 < Decimal(ana.get("wallet")["spent"]) < Decimal("0.01")


def test_a_services_owner_pays_for_its_subjects(ana, admin):
    admin.post("wallets/ana/fund", amount=1)
    ask(Caller(ana.post("tokens", label="chatbot", service=True)["token"], "").as_subject("visitor"))
    assert ana.get("wallet")["spent"] == COST

import json

import pytest
from click.testing import CliRunner
from django.conf import settings

from engram_site.cli.main import main
from tests.trail.evm import start_evm
from tests.trail.tampering import sealed_event
from trail import tasks


@pytest.fixture
def evm(monkeypatch):
    return start_evm(monkeypatch, confirmations=2)


def verify(receipt):
    return CliRunner().invoke(
        main, ["verify", "-", "--chain", settings.ENGRAM_CHAIN_URL], json.dumps(receipt), catch_exceptions=False
    )


def test_a_checkpoint_is_anchored_once_and_the_chain_confirms_its_receipts(ana, stranger, evm):
    evm.fund()
    early, late = sealed_event(ana, "kiln"), sealed_event(ana, "yard")
    tasks.anchor()
    assert "no anchor" in verify(ana.get(f"trail/events/{early}/receipt")).stderr
    evm.testing.mine(1)
    tasks.anchor()
    tasks.anchor()

    receipt = ana.get(f"trail/events/{early}/receipt")
    assert evm.eth.get_transaction_count(evm.payer.address) == 2  # One for each organization.
    assert receipt["anchor"] == ana.get(f"trail/events/{late}/receipt")["anchor"]
    assert "Anchored on chain" in verify(receipt).stdout
    assert b'"anchored"' in ana.send("GET", "trail/events").getvalue()
    assert len(evm.eth.get_transaction(receipt["anchor"]["transaction"])["input"]) == len("engram1:") + 32

    unanchored = ana.get(f"trail/events/{sealed_event(ana, 'shed')}/receipt")
    assert "does not carry this checkpoint" in verify(unanchored | {"anchor": receipt["anchor"]}).stderr
    for change in ({"block": 0}, {"chain_id": 1}, {"transaction": "0x" + "0" * 64}):
        assert verify(receipt | {"anchor": receipt["anchor"] | change}).exit_code == 1


def test_a_refused_or_dropped_transaction_is_sent_again(ana, evm, caplog):
    event = sealed_event(ana, "kiln")
    tasks.anchor()
    assert "were not anchored" in caplog.text and evm.payer.key.hex() not in caplog.text
    evm.fund()
    before = evm.testing.snapshot()
    tasks.anchor()
    evm.testing.revert(before)
    tasks.anchor()
    evm.testing.mine(1)
    tasks.anchor()
    assert verify(ana.get(f"trail/events/{event}/receipt")).exit_code == 0


def test_nothing_is_sent_unless_the_operator_asks(ana, evm, monkeypatch):
    evm.fund()
    monkeypatch.setattr(settings, "ENGRAM_ATTEST_ON_CHAIN", False)
    sealed_event(ana, "kiln")
    tasks.anchor()
    assert evm.eth.get_transaction_count(evm.payer.address) == 0

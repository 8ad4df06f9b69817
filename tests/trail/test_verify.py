"""`engram verify` and `engram trail`."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from engram_site.cli.main import main
from tests.loopback import loopback_url  # noqa: F401 (a fixture)
from tests.team import Member, elsewhere  # noqa: F401 (a fixture)
from tests.trail.tampering import cut_back, sealed_event, tamper
from trail.keys import installation_did
from trail.proofs import Checkpoint, hash_of

ALONE = """
import sys
sys.modules.update(django=None, web3=None, psycopg=None)
sys.path.insert(0, sys.argv.pop(1))
from engram_site.cli.entry import run
run()
"""


@pytest.fixture
def receipt(ana):
    return ana.get(f"trail/events/{sealed_event(ana, 'kiln')}/receipt")


def verify(document, *options):
    text = document if isinstance(document, str | bytes) else json.dumps(document)
    return CliRunner().invoke(main, ["verify", "-", *options], text, catch_exceptions=False)


def test_a_receipt_verifies_with_no_server_and_no_django(receipt):
    Path("receipt.json").write_text(json.dumps(receipt))
    command = [sys.executable, "-c", ALONE, Path(__file__).parents[2], "verify", "receipt.json", "--json"]
    done = subprocess.run([*command, "--signer", installation_did()], capture_output=True, check=True)
    assert json.loads(done.stdout)["event"] == receipt["event"]


def test_a_receipt_survives_being_saved_differently(receipt):
    text = json.dumps(receipt, indent=4, sort_keys=True).replace("\n", "\r\n")
    assert [verify(text.encode(encoding)).exit_code for encoding in ("utf-8-sig", "utf-16")] == [0, 0]


def test_any_change_to_a_receipt_is_refused_in_words(receipt):
    event, checkpoint = receipt["event"], receipt["checkpoint"]
    signed = {"log": 999, "size": checkpoint["size"] + 1, "root": "0" * 64, "at": "", "signer": "x", "signature": ""}
    forgeries = [
        *(receipt | {"event": event | {name: "forged"}} for name in [*event, "new"]),
        *(receipt | {"checkpoint": checkpoint | {name: value}} for name, value in signed.items()),
        *(receipt | {"position": position} for position in (0, -1, 10**30, "1")),
        *(receipt | {"path": path} for path in ([], receipt["path"] * 2, ["z"])),
        receipt | {"approved_by": "root"},
        receipt | {"event": {"number": 10**30}},
        receipt | {"event": {"text": "\ud800"}},
        json.dumps(receipt).replace('"type":', '"type": "forged", "type":'),
        *("", "[]", "{", "[" * 100_000),
    ]
    for forgery in forgeries:
        done = verify(forgery)
        assert (done.exit_code, done.stdout) == (1, "") and "Not verified" in done.stderr, forgery


def test_only_a_pinned_signer_rules_out_a_strangers_key(receipt):
    event = receipt["event"] | {"type": "\x1b[2Jforged"}
    checkpoint = Checkpoint.signed(Ed25519PrivateKey.generate(), log=1, size=1, root=hash_of(event), at="today")
    forged = {"event": event, "position": 0, "path": [], "checkpoint": checkpoint.model_dump(), "anchor": None}
    assert "Anyone can make a key" in verify(forged).stdout and "\x1b" not in verify(forged).stdout
    assert "not by the signer that you expect" in verify(forged, "--signer", installation_did()).stderr
    assert "did:key:z6Mk" in verify(receipt, "--signer", "").stderr


def test_the_commands_read_the_trail_and_notice_when_it_is_cut_back(loopback_url, ana, admin, monkeypatch):  # noqa: F811
    monkeypatch.setattr("engram_client.verbs.trail.EVENTS_AT_ONCE", 2)
    monkeypatch.setattr("trail.checking.STRETCH", 2)
    user, root = Member(loopback_url, ana.token), Member(loopback_url, admin.token)
    first, last = sealed_event(ana, "kiln"), sealed_event(ana, "yard")
    assert [json.loads(line)["id"] for line in user.run("trail", "events").splitlines()][1:] == [first, last]
    assert last in user.run("trail")
    user.run("trail", "receipt", last, "receipt.json")
    assert "The receipt holds: project.created" in user.run("verify", "receipt.json")
    assert "Every sealed event is as it was" in root.run("trail", "check")
    assert "only grown" in user.run("trail", "checkpoint")
    assert "Only an admin" in user.refusal("trail", "check")

    cut_back(ana, last)
    assert "and now has" in root.refusal("trail", "check")
    sealed_event(ana, "shed")
    assert "no longer begins with" in root.refusal("trail", "check")
    elsewhere_home = {"ENGRAM_HOME": "another"}
    assert "no longer begins with" in user.refusal("trail", "checkpoint", "--since", "receipt.json", **elsewhere_home)

    tamper(ana, "accounts_auditevent", "UPDATE {} SET verb = 'forged' WHERE id = %s", first)
    assert first in root.refusal("trail", "check", **elsewhere_home)

import json
from decimal import Decimal
from hashlib import sha256

import pytest

from accounts.errors import Refusal
from accounts.models import WalletEntry
from trail import tasks
from trail.events import operation


def events(caller, query=""):
    response = caller.send("GET", f"trail/events?{query}")
    assert response["Content-Type"] == "application/jsonl"
    return [json.loads(line) for line in response.getvalue().splitlines()]


def work(caller, cost, error=None):
    with caller.actor() as actor, operation(actor, "kiln.fired", shelves=2) as event:
        event.policy = {"heat": 900}
        event.charge(Decimal(cost))
        event.checks["door"] = True
        if error:
            raise error


def test_an_operation_leaves_one_event_however_it_ends(ana, admin):
    admin.post("wallets/ana/fund", amount="1")
    work(ana, "0.25")
    tasks.seal()
    with pytest.raises(Refusal):
        work(ana, "0.8")
    with pytest.raises(OSError):
        work(ana, "0.5", OSError("the quince is secret"))
    work(ana, "0.75")

    found = events(ana, "type=kiln")

    assert [(e["outcome"], e["reason"], e["checks"], e["spend"], e["running_total"]) for e in found] == [
        ("done", None, {"budget": True, "door": True}, "0.25", "0.25"),
        ("refused", "over_budget", {"budget": False}, "0", "0.25"),
        ("failed", "server_error", {"budget": True, "door": True}, "0", "0.25"),
        ("done", None, {"budget": True, "door": True}, "0.75", "1"),
    ]
    assert [event["attestation"]["status"] for event in found] == ["sealed", "pending", "pending", "pending"]
    assert all((event["policy"], event["detail"]) == ({"heat": 900}, {"shelves": 2}) for event in found)
    assert "quince" not in str(found)


def test_free_work_needs_no_wallet(ana):
    work(ana, 0)
    with ana.tenant():
        assert not WalletEntry.objects.exists()
    assert events(ana)[-1]["outcome"] == "done"


def test_every_event_has_the_same_fields_and_can_be_filtered(ana, scout, bo):
    work(ana, 0)
    scout.post("projects", name="yard")
    everything = events(ana)
    assert [event["type"] for event in everything][-1] == "kiln.fired" and len({tuple(e) for e in everything}) == 1
    assert events(ana, f"after={everything[0]['id']}&limit=1") == everything[1:2]
    assert events(ana, f"since={everything[-1]['at']}") == events(ana, "type=Kiln.Fired") == everything[-1:]
    assert events(ana, "type=kil") == events(bo) == []
    assert events(ana, "agent=scout") == events(scout) != []
    bo.get("trail/events", agent="scout", expect=404)


def test_no_event_or_receipt_holds_a_hash_of_what_was_stored(ana):
    text = "The door code is 4417."
    cid = ana.post("vault", memory=ana.remember(text)["id"])["cid"]
    ana.send("GET", f"vault/{cid}").getvalue()
    found = events(ana)
    shown = str([found, [ana.get(f"trail/events/{event['id']}/receipt") for event in found]])
    assert {"vault.store", "vault.retrieve"} <= {event["type"] for event in found}
    assert not [secret for secret in ("door code", cid, sha256(text.encode()).hexdigest()) if secret in shown]

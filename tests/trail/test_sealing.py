import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from accounts.audit import audit, audit_each
from accounts.models import AuditEvent, Unsealed
from tests.access.races.interleaving import PATIENCE, on_own_connection, together
from tests.access.replay.rows import undone
from tests.trail.tampering import sealed_event, tamper
from trail import checking, sealing, tasks
from trail.keys import installation_did
from trail.models import Leaf
from trail.proofs import Checkpoint, Consistency, Receipt, hash_of


def receipt(caller, event):
    proof = Receipt.model_validate(caller.get(f"trail/events/{event}/receipt"))
    proof.verify()
    return proof


def faults(admin):
    stretch = {"next": 0, "faults": []}
    while stretch["next"] is not None and not stretch["faults"]:
        stretch = admin.get("trail/check", start=stretch["next"])
    return " ".join(stretch["faults"])


def all_is_sealed(caller):
    with caller.tenant():
        events = sorted(AuditEvent.objects.values_list("id", flat=True))
        return sorted(Leaf.objects.values_list("event", flat=True)) == events and not Unsealed.objects.exists()


@pytest.fixture(autouse=True)
def small_steps(monkeypatch):
    monkeypatch.setattr(sealing, "BATCH", 5)
    monkeypatch.setattr(checking, "STRETCH", 3)


def test_writes_grants_revokes_and_approvals_get_receipts_without_their_words(ana, bo, admin):
    memory = ana.remember("The vault code is quince.")
    ana.delete(f"grants/{ana.grant(bo, memory=memory['id'])['id']}")
    bo.post("proposals", title="Quince", body="Use quince.", purpose="fact")
    admin.post(f"proposals/{admin.get('proposals')['results'][0]['id']}/approve")
    tasks.seal()

    proofs = [receipt(caller, event["id"]) for caller in (ana, admin) for event in caller.get("audit")["results"]]

    assert {"source.kept", "grant.made", "grant.revoked", "proposal.approved"} <= {p.event["type"] for p in proofs}
    assert {proof.checkpoint.signer for proof in proofs} == {installation_did()}
    assert "quince" not in str(proofs).lower()
    assert all_is_sealed(ana) and not faults(admin)


def test_each_organization_has_a_log_of_its_own(ana, stranger):
    tasks.seal()
    theirs = stranger.get("trail")
    sealed_event(ana, "kiln")
    assert stranger.get("trail") == theirs and theirs["log"] != ana.get("trail")["log"]
    assert all_is_sealed(ana) and all_is_sealed(stranger)


def test_a_receipt_is_for_the_actor_and_those_above_an_agent(ana, scout, bo, admin):
    event, hers = sealed_event(scout, "kiln"), sealed_event(ana, "yard")
    assert receipt(scout, event) == receipt(ana, event)
    for caller, other in ((bo, event), (admin, event), (scout, hers)):
        caller.get(f"trail/events/{other}/receipt", expect=404)


def test_a_receipt_need_not_wait_for_the_task_and_stays_the_same(ana):
    event = ana.get("audit")["results"][0]["id"]
    first = receipt(ana, event)
    sealed_event(ana, "kiln")
    assert receipt(ana, event) == first


def test_later_checkpoints_are_proven_to_extend_earlier_ones(ana):
    seen = []
    for name in "abcdef":
        sealed_event(ana, name)
        seen.append(Checkpoint.model_validate(ana.get("trail")["checkpoint"]))
    for earlier in seen:
        Consistency.model_validate(ana.get("trail/consistency", since=earlier.size)).verify(earlier)
    between = Consistency.model_validate(ana.get("trail/consistency", since=seen[0].size, until=seen[3].size))
    assert between.checkpoint == seen[3]
    assert ana.get("trail/consistency", since=seen[-1].size + 1, expect=409)["code"] == "log_too_short"


def test_no_detail_can_stop_the_sealing(ana):
    with ana.actor() as actor:
        audit(actor, "odd", None, huge=2**63, tiny=1e-300, keys={"\U0001f600": ["\u2028"], "\uffee": 1})
        audit(actor, "odd", None, every="".join(map(chr, range(1, 128))), plain=[-1, True, None, 0.5, {}])
    _, proof = (receipt(ana, event["id"]) for event in ana.get("audit")["results"][:2])
    assert proof.event["detail"]["huge"] == str(2**63)
    Receipt.model_validate(json.loads(json.dumps(proof.model_dump()))).verify()


def test_late_commits_and_racing_workers_leave_each_row_sealed_once(transactional_db, ana, admin):
    written, go_on = threading.Event(), threading.Event()

    def slow_write():
        with ana.actor() as actor:
            audit(actor, "slow", None)
            written.set()
            go_on.wait(PATIENCE)

    with ThreadPoolExecutor() as threads:
        slow = threads.submit(on_own_connection, slow_write)
        written.wait(PATIENCE)
        with ana.tenant():
            audit_each(None, "quick", [None] * 40)
        together(tasks.seal, tasks.seal, tasks.seal)
        go_on.set()
        slow.result()
    assert not all_is_sealed(ana)
    tasks.seal()
    assert all_is_sealed(ana) and not faults(admin)


ROW_CHANGES = [
    "SET verb = 'forged'",
    "SET actor_id = NULL",
    "SET subject = NULL",
    "SET token_label = 'other'",
    "SET at = at + interval '1 microsecond'",
    """SET detail = '{{"more": 1}}'""",
]


@pytest.mark.parametrize("which", [0, -1], ids=["earlier", "last"])
def test_a_sealed_row_that_is_changed_or_removed_is_named(ana, admin, which):
    events = [sealed_event(ana, name) for name in "abcd"]
    changes = {f"UPDATE {{}} {change}": "changed" for change in ROW_CHANGES}
    changes |= dict.fromkeys(["DELETE FROM {}", "UPDATE {} SET id = gen_random_uuid()"], "removed")
    for change, verdict in changes.items():
        with undone():
            tamper(ana, "accounts_auditevent", f"{change} WHERE id = %s", events[which])
            assert re.search(f"Event {events[which]}, at position \\d+, has been {verdict}", faults(admin))
            assert ana.send("GET", f"trail/events/{events[which]}/receipt").status_code in (404, 409)
    assert not faults(admin)


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"accounts_auditevent": "id = %s", "trail_leaf": "event = %s"}, "has been removed"),
        ({"trail_checkpoint": "size > (SELECT position FROM trail_leaf WHERE event = %s)"}, "past its last checkpoint"),
    ],
)
def test_a_log_without_its_end_fails_and_is_not_signed_again(ana, admin, caplog, changes, fault):
    event = sealed_event(ana, "kiln")
    for table, which in changes.items():
        tamper(ana, table, f"DELETE FROM {{}} WHERE {which}", event)
    before = ana.get("trail")
    sealed_event(ana, "yard")
    assert fault in faults(admin) and ana.get("trail") == before and "cannot be extended" in caplog.text


def test_a_changed_row_is_not_hidden_by_changing_its_hash(ana, admin):
    event = sealed_event(ana, "kiln")
    proof = receipt(ana, event)
    forged = hash_of(proof.event | {"type": "forged"})
    tamper(ana, "accounts_auditevent", "UPDATE {} SET verb = 'forged' WHERE id = %s", event)
    tamper(
        ana, "trail_leaf", "UPDATE {} SET hashes = overlay(hashes PLACING %s FROM 1) WHERE event = %s", forged, event
    )
    assert re.search("hashes have been changed|not the one that was signed", faults(admin))


def test_a_row_that_goes_before_it_is_sealed_or_comes_by_another_way_is_noticed(ana, admin):
    with undone():
        tamper(ana, "accounts_auditevent", "DELETE FROM {} WHERE verb = 'project.created'")
        tasks.seal()
        assert "has been removed" in faults(admin)
    with ana.tenant():
        planted = AuditEvent.objects.create(verb="planted")
    assert f"{planted.id} is neither in the log" in faults(admin)


def test_another_keys_signature_counts_only_once_the_operator_names_it(ana, admin, settings):
    event, former = sealed_event(ana, "kiln"), installation_did()
    settings.SECRET_KEY = "another-key"
    assert "ENGRAM_FORMER_SIGNERS" in faults(admin)
    settings.ENGRAM_FORMER_SIGNERS = [former]
    later = sealed_event(ana, "yard")
    assert [receipt(ana, each).checkpoint.signer for each in (event, later)] == [former, installation_did()]
    assert former != installation_did() and not faults(admin)

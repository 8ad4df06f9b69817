"""The index is rebuilt from the stores, and only from what this installation signed last."""

from contextlib import contextmanager
from unittest.mock import patch

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from actions.vault import recover_everyone
from tests.vault.driving import (
    down,
    everything,
    files,
    flip_a_bit,
    later,
    listed,
    lose_the_index,
    retrieve,
    run_beat,
    store,
    try_to_store,
)
from vault.models import Holding

NOTHING = dict.fromkeys(("restored", "inactive", "unchanged", "without_replica", "forged"), 0)


@contextmanager
def undone_by_a_restore(caller):
    """The rows go back to what they were before the block, and the stores do not."""
    with caller.tenant():
        backup = list(Holding.objects.all())
    yield
    lose_the_index(caller)
    with caller.tenant():
        Holding.objects.bulk_create(backup)


def test_the_active_set_comes_back_and_what_had_ended_does_not(ana, bo, folders):
    plain, encrypted, pruned, purged = (store(ana, bytes([n]), encrypt=n % 2)["cid"] for n in range(4))
    lapsed = store(ana, b"brief", priority="ephemeral")["cid"]
    store(bo, b"not hers")
    ana.post(f"vault/{plain}/renew")
    ana.post(f"vault/{pruned}/prune")
    ana.post(f"vault/{purged}/purge")

    with later(days=2):
        before = ana.get("vault")["results"]
        lose_the_index(ana)
        run_beat()
        assert listed(ana, status="all") == set()

        assert ana.post("vault/recover") == NOTHING | {"restored": 2, "inactive": 2}

        after = ana.get("vault")["results"]
        assert [held | {"checked_at": 0} for held in after] == [held | {"checked_at": 0} for held in before]
        assert (retrieve(ana, plain), retrieve(ana, encrypted)) == (b"\0", b"\1")
        assert listed(ana, status="inactive") == {pruned, lapsed} and listed(bo) == set()
        assert ana.post("vault/recover") == NOTHING | {"unchanged": 4}


def test_the_operator_recovers_for_everyone(ana, stranger):
    cid = store(ana)["cid"]
    store(stranger)
    for owner in (ana, stranger):
        lose_the_index(owner)

    assert recover_everyone().restored == 2
    assert listed(ana) == listed(stranger) == {cid}


def test_a_forged_index_is_refused(ana, bo, folders, settings):
    settings.ENGRAM_VAULT_STORES = settings.ENGRAM_VAULT_STORES[:1]
    store(ana, b"altered")
    [altered] = files(folders, "index")
    flip_a_bit(altered, at=40)
    with patch("vault.index.signing_key", Ed25519PrivateKey.generate):
        store(ana, b"signed by another key")
    honest = store(ana, b"honest")["cid"]
    store(bo, b"moved into her folder")
    [his] = [entry for entry in files(folders, "index") if entry.parent != altered.parent]
    his.rename(altered.parent / his.name)
    for name in ("0" * 64, "stray"):
        (altered.parent / name).touch()
    lose_the_index(ana)

    assert ana.post("vault/recover") == NOTHING | {"restored": 1, "forged": 5}
    assert listed(ana, status="all") == {honest}


def test_a_store_that_missed_a_prune_or_purge_does_not_undo_it(ana, folders, monkeypatch):
    pruned, purged = (store(ana, bytes([n]))["cid"] for n in range(2))
    with down(folders[0]):
        ana.post(f"vault/{pruned}/prune")
        ana.post(f"vault/{purged}/purge")
    lose_the_index(ana)
    # As in a database from a backup that is older than they are.
    monkeypatch.setattr("vault.recovery._endings", lambda owner: {})

    with down(folders[1]), down(folders[2]):
        ana.post("vault/recover", expect=503)
    assert ana.post("vault/recover") == NOTHING | {"inactive": 1}

    assert (listed(ana), listed(ana, status="all")) == (set(), {pruned})
    with later(minutes=6):
        run_beat()
    assert [path.read_bytes() for path in files(folders, "objects")] == [b"\0"] * 3


def test_old_files_that_are_put_back_in_every_store_bring_nothing_back(ana, folders):
    pruned, purged, renewed = (store(ana, bytes([n]))["cid"] for n in range(3))
    ana.post(f"vault/{renewed}/prune")
    ana.post(f"vault/{renewed}/renew")
    old = everything(folders)
    ana.post(f"vault/{pruned}/prune")
    ana.post(f"vault/{purged}/purge")
    for path, content in old.items():
        path.write_bytes(content)
    lose_the_index(ana)

    ana.post("vault/recover")

    assert (listed(ana), listed(ana, status="inactive")) == ({renewed}, {pruned})


def test_recovery_says_when_the_bytes_are_gone(ana, folders):
    store(ana)
    for replica in files(folders, "objects"):
        replica.unlink()
    lose_the_index(ana)

    assert ana.post("vault/recover") == NOTHING | {"restored": 1, "without_replica": 1}


def test_a_failed_store_after_the_index_was_lost_costs_no_bytes(ana, folders, monkeypatch):
    cid = store(ana, b"precious")["cid"]
    lose_the_index(ana)
    files(folders, "objects")[0].unlink()
    with monkeypatch.context() as crash:
        crash.setattr("vault.keeping.commit", lambda holding: 1 / 0)
        assert try_to_store(ana, b"precious").status_code == 500

    run_beat()
    ana.post("vault/recover")

    assert retrieve(ana, cid) == b"precious"


def test_a_lease_that_lapses_in_a_restored_database_does_not_undo_its_renewal(ana):
    cid = store(ana, priority="temporary")["cid"]
    with undone_by_a_restore(ana):
        ana.post(f"vault/{cid}/renew", ttl_days=100)

    with later(days=8):
        run_beat()
        assert ana.post("vault/recover") == NOTHING | {"restored": 1}
        assert listed(ana) == {cid}


def test_a_restored_row_removes_no_bytes_that_were_stored_after_it(ana):
    cid = store(ana, b"precious", encrypt=True)["cid"]
    with undone_by_a_restore(ana):
        ana.post(f"vault/{cid}/purge")
        store(ana, b"precious")

    with later(days=2):
        run_beat()
        ana.post("vault/recover")
        assert retrieve(ana, cid) == b"precious"

"""No wrong byte is served, and bad replicas are repaired."""

import os

import pytest

from tests.vault.driving import (
    WORDS,
    down,
    events,
    everything,
    files,
    flip_a_bit,
    later,
    retrieve,
    run_beat,
    store,
    try_to_store,
)
from vault.encryption import SEGMENT, decrypt, encrypt
from vault.streams import Damaged


@pytest.mark.parametrize(("corrupt", "missing", "encrypt"), [(0, 1, False), (1, 0, True), (1, 2, False), (2, 1, True)])
def test_a_read_repairs_a_corrupted_and_a_missing_replica(ana, folders, corrupt, missing, encrypt):
    content = os.urandom(SEGMENT + 5)
    cid = store(ana, content, encrypt=encrypt)["cid"]
    replicas = files(folders, "objects")
    flip_a_bit(replicas[corrupt])
    replicas[missing].unlink()

    assert retrieve(ana, cid) == content

    [repair] = events(ana, "vault.repair")
    assert (repair["repaired"], repair["found"]["damaged"], repair["found"]["missing"]) == (2, 1, 1)
    for alone in (corrupt, missing):
        with down(folders[alone - 1]), down(folders[alone - 2]):
            assert retrieve(ana, cid) == content


def test_with_no_intact_replica_nothing_is_served_or_overwritten(ana, folders):
    cid = store(ana)["cid"]
    flipped, longer, shorter = files(folders, "objects")
    flip_a_bit(flipped)
    longer.write_bytes(WORDS + b"!")
    shorter.write_bytes(WORDS[:-1])
    before = everything(folders)

    assert ana.get(f"vault/{cid}", expect=503)["code"] == "no_replica"
    with later(hours=25):
        run_beat()

    assert everything(folders) == before and ana.get(f"vault/{cid}/status")["replicas"] == 0
    assert events(ana, "vault.retrieve")[-1]["operation"]["checks"] == {"hash": False}
    ana.post(f"vault/{cid}/renew", expect=503)
    assert store(ana)["replicas"] == 3


def test_a_reply_counts_what_was_written_and_the_beat_task_adds_the_rest(ana, folders):
    with down(folders[0]):
        assert store(ana, b"one", replication=2)["replicas"] == 2
        short = store(ana)
        assert short["replicas"] == 2
        with down(folders[1]), down(folders[2]):
            assert try_to_store(ana, b"none").status_code == 503

    with later(hours=2):
        run_beat()

    assert ana.get(f"vault/{short['cid']}/status")["replicas"] == 3
    assert (len(files(folders, "objects")), len(files(folders, "index"))) == (5, 6)


def test_the_beat_task_repairs_what_nobody_reads(ana, folders):
    store(ana)
    replicas, entries = files(folders, "objects"), files(folders, "index")
    flip_a_bit(replicas[0])
    for path in (replicas[2], entries[1]):
        path.unlink()

    with later(hours=25):
        run_beat()

    assert [path.read_bytes() for path in replicas] == [WORDS] * 3 and entries[1].exists()


def test_a_worker_checks_the_other_replicas_of_a_large_object(ana, folders, settings):
    settings.ENGRAM_VAULT_CHECK_ON_READ_MB = 0
    cid = store(ana)["cid"]
    flip_a_bit(last := files(folders, "objects")[-1])

    with later(hours=2):
        assert retrieve(ana, cid) == WORDS != last.read_bytes()
        run_beat()

    assert last.read_bytes() == WORDS


@pytest.mark.parametrize("size", [0, 1, SEGMENT - 1, SEGMENT, 2 * SEGMENT + 1])
def test_a_stream_is_decrypted_however_it_is_cut_into_blocks(size):
    key, plain = os.urandom(32), os.urandom(size)
    encrypted = b"".join(encrypt(key, [plain[:7], b"", plain[7:]]))

    assert b"".join(decrypt(key, [encrypted[:3], encrypted[3:]])) == plain
    assert encrypted != b"".join(encrypt(key, [plain]))


def test_segments_cannot_be_cut_off_or_moved():
    key = os.urandom(32)
    header, first, second, last = encrypt(key, [os.urandom(2 * SEGMENT + 1)])

    for altered in ([header, first, second], [header, second, first, last], [header, first, last], [header], []):
        with pytest.raises(Damaged):
            list(decrypt(key, altered))
    with pytest.raises(Damaged):
        list(decrypt(os.urandom(32), [header, first, second, last]))

import time

from benchmarks.load.markers import PRIVATE, Ledger, marked_in, marker


def test_a_reply_shows_whose_memories_it_holds():
    reply = f'[{{"text": "Tea. {marker(7)}"}}, {{"text": "Rent. {marker(9990)}{PRIVATE}"}}]'.encode()

    assert marked_in(reply) == {(7, False), (9990, True)}


def test_a_leak_is_a_memory_that_is_private_never_granted_or_asked_for_after_its_revoke():
    ledger, before = Ledger(), time.monotonic()
    assert ledger.leaks(1, {(1, True), (2, False)}, before) == [2]

    assert (ledger.open(2, 1), ledger.open(2, 1)) == (True, False)
    assert (ledger.leaks(1, {(2, False)}, before), ledger.leaks(1, {(2, True)}, before)) == ([], [2])

    ledger.close(2, 1)
    assert (ledger.leaks(1, {(2, False)}, before), ledger.leaks(1, {(2, False)}, time.monotonic() + 1)) == ([], [2])

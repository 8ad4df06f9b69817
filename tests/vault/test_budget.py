"""Storage is paid for before it is written, and only as far as it was."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.cast import person
from tests.loopback import loopback_url  # noqa: F401 (a fixture)
from tests.vault.driving import down, events, everything, files, fund, later, listed, spent, store, try_to_store

pytestmark = pytest.mark.usefixtures("priced")


def test_of_fifty_stores_at_once_exactly_the_ten_that_fit_the_cap_succeed(loopback_url, folders):  # noqa: F811
    ana, cost, together = person("ana"), 8 * 3 * 90, threading.Barrier(50)
    fund(ana, 100 * cost, cap=11 * cost - 1)

    def send(number):
        together.wait()
        return client.post("/api/v1/vault", files={"file": ("parcel", number.to_bytes(8))})

    headers = {"Authorization": f"Bearer {ana.token}"}
    client = httpx.Client(base_url=loopback_url, headers=headers, timeout=60, trust_env=False)
    with client, ThreadPoolExecutor(50) as threads:
        replies = list(threads.map(send, range(50)))

    assert Counter(reply.status_code for reply in replies) == {201: 10, 402: 40}
    assert spent(ana) == 10 * cost
    assert listed(ana) == {reply.json()["cid"] for reply in replies if reply.is_success}
    assert (len(files(folders, "objects")), len(files(folders, "index")), len(everything(folders))) == (30, 30, 60)
    outcomes = Counter((e["operation"]["outcome"], e["operation"]["spend"]) for e in events(ana, "vault.store"))
    assert outcomes == {("done", str(cost)): 10, ("refused", "0"): 40}


def test_only_replicas_that_were_written_are_paid_for(ana, folders):
    fund(ana, 1000)
    with down(folders[0]):
        store(ana, b"x", replication=5, ttl_days=10)
        with down(folders[1]), down(folders[2]):
            assert try_to_store(ana, b"y").status_code == 503

    assert spent(ana) == 2 * 10


def test_storing_again_and_renewing_pay_for_what_they_add(ana, bo):
    for caller in (ana, bo):
        fund(caller, 400)
    cid = store(ana, b"x", replication=1, ttl_days=100)["cid"]
    store(bo, b"x", replication=1, ttl_days=100)
    assert spent(ana) == spent(bo) == 100

    with later(days=50):
        store(ana, b"x", replication=3, ttl_days=1)
        assert round(spent(ana), 2) == 100 + 2 * 50
        until = ana.post(f"vault/{cid}/renew", ttl_days=60)["expires_at"]
        assert ana.post(f"vault/{cid}/renew", ttl_days=7, expect=402)["code"] == "over_budget"

    assert (round(spent(ana), 2), ana.get(f"vault/{cid}/status")["expires_at"]) == (200 + 3 * 60, until)

"""`engram vault` and the client's verbs, against a real core."""

import asyncio
import os

import pytest
from engram_client import AsyncEngram, Forbidden, NotFound


def test_a_file_is_stored_retrieved_renewed_pruned_and_purged(ana, tmp_path):
    (file := tmp_path / "plan é.bin").write_bytes(content := os.urandom(300_000))
    stored = ana.ask("vault", "store", file, "--priority", "Critical", "--days", 2)
    cid, back = stored["cid"], tmp_path / "back"
    assert (stored["policy"], stored["replicas"]) == ({"replication": 5, "ttl_days": 2, "encrypt": True}, 1)
    assert "1 of the 5" in ana.run("vault", "show", cid) and "plan é.bin" in ana.run("vault")

    ana.run("vault", "retrieve", cid, back)
    assert back.read_bytes() == ana.attempt("vault", "retrieve", cid, "-").stdout_bytes == content
    assert ana.ask("vault", "renew", cid)["expires_at"] > stored["expires_at"]
    assert ana.ask("vault", "recover")["unchanged"] == 1
    assert "Cannot write" in ana.refusal("vault", "retrieve", cid, tmp_path / "absent" / "back")

    ana.run("vault", "prune", cid)
    assert "No such object" in ana.refusal("vault", "retrieve", cid, back) and back.read_bytes() == content
    assert "--yes" in ana.refusal("vault", "purge", cid)
    ana.run("vault", "purge", cid, "--yes")
    assert ana.ask("vault", "--status", "all") == {"results": []}


def test_forgetting_a_memory_names_its_copy(ana):
    [memory] = ana.api.remember("The boiler is serviced in May.")["memories"]
    cid = ana.ask("vault", "store", "--memory", memory["id"])["cid"]

    assert f"engram vault purge {cid}" in ana.run("memories", "forget", memory["id"])


def test_a_token_for_a_key_of_ones_own_verifies_with_no_server_and_is_redeemed(ana, bo, tmp_path):
    cid, key = ana.ask("vault", "store", "-", typed="parcel")["cid"], tmp_path / "key.pem"
    did = bo.ask("vault", "keygen", key)["did"]
    made = ana.ask("vault", "delegate", cid, did, "--for", "10m")
    token, no_server = made["token"], {"ENGRAM_URL": None, "ENGRAM_TOKEN": None}
    assert key.stat().st_mode & 0o077 == 0 and "exists" in bo.refusal("vault", "keygen", key)

    as_mailed = f"\ufeff{token[:70]}\r\n{token[70:]}\r\n"
    assert bo.ask("vault", "verify", "-", "--key", key, typed=as_mailed, **no_server)["cid"] == cid
    assert "another recipient" in bo.refusal("vault", "verify", token, "--recipient", made["issuer"], **no_server)
    assert "another recipient" in bo.refusal("vault", "redeem", token, "-")
    assert bo.run("vault", "redeem", token, "-", "--key", key) == "parcel"

    assert made["id"] in ana.run("vault", "capabilities", cid)
    ana.run("vault", "revoke", made["id"])
    assert "revoked" in bo.refusal("vault", "redeem", token, "-", "--key", key)


def test_the_clients_store_delegate_verify_and_redeem(ana, bo, tmp_path):
    async def redeem():
        async with AsyncEngram(bo.url, bo.token) as engram:
            await engram.redeem_to(token, tmp_path / "parcel")
            with pytest.raises(NotFound):
                await engram.retrieve_to(cid, tmp_path / "parcel")

    cid = ana.api.store(("parcel", b"\0\xff"), priority="temporary", encrypt=True)["cid"]
    token = ana.api.delegate(cid, bo.api.vault_identity()["did"])["token"]
    asyncio.run(redeem())

    assert ana.api.retrieve(cid) == bo.api.redeem(token) == (tmp_path / "parcel").read_bytes() == b"\0\xff"
    assert bo.api.verify_capability(token)["cid"] == cid
    with pytest.raises(Forbidden):
        ana.api.verify_capability(token)

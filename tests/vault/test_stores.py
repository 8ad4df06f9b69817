"""S3 and IPFS, against real servers, and how the operator names stores."""

import os
from pathlib import Path

import httpx
import pytest

from memories.cids import cid_of
from tests.vault import servers
from tests.vault.driving import WORDS, events, listed, lose_the_index, retrieve, store, try_to_store
from vault.stores.addresses import parse_addresses
from vault.stores.store import stores


@pytest.fixture(scope="module")
def endpoint(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, servers.garage(tmp_path_factory.mktemp("garage")) as url:
        # Nothing of this machine's is looked up, and no proxy is asked.
        for name in [name for name in os.environ if name.startswith("AWS_") or name.lower().endswith("_proxy")]:
            patch.delenv(name)
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"):
            patch.setenv(name, os.devnull)
        yield url


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    with servers.kubo(folder := tmp_path_factory.mktemp("kubo")) as url:
        yield url, folder / "blocks"


@pytest.fixture
def bucket(endpoint, tmp_path):
    return f"s3://{servers.KEY}:{servers.SECRET}@vault/{tmp_path.name}?endpoint={endpoint}&region=test"


@pytest.fixture
def use(settings):
    return lambda *addresses: setattr(settings, "ENGRAM_VAULT_STORES", parse_addresses(",".join(addresses), Path()))


def replica_names(caller, place):
    folder = f"{caller.get('whoami')['id']}/objects"
    return [f"{folder}/{name}" for name in place.names_in(folder)]


def large_blocks(blocks):
    return [block for block in blocks.rglob("*.data") if block.stat().st_size > 100_000]


def test_a_bucket_alone_keeps_recovers_and_purges(ana, use, bucket):
    use(bucket)
    in_parts = os.urandom(9 * 2**20)
    large, small, empty = store(ana, in_parts, encrypt=True)["cid"], store(ana)["cid"], store(ana, b"")["cid"]
    ana.post(f"vault/{empty}/purge")
    lose_the_index(ana)

    ana.post("vault/recover")

    assert (listed(ana), retrieve(ana, large), retrieve(ana, small)) == ({large, small}, in_parts, WORDS)
    ana.post(f"vault/{large}/purge")
    assert [b"".join(stores()[0].read(name)) for name in replica_names(ana, stores()[0])] == [WORDS]


def test_a_bucket_that_refuses_the_key_is_logged_without_it(ana, use, bucket, caplog):
    use(bucket.replace(servers.SECRET, "wrong/secret"))

    assert try_to_store(ana).status_code == 503
    assert "s3://vault/" in caplog.text and "wrong/secret" not in caplog.text


def test_a_node_alone_keeps_recovers_and_purges_and_is_never_given_plain_bytes(ana, bo, use, node):
    url, blocks = node
    use(f"ipfs+{url}/alone")
    content = WORDS * 30_000
    cid = store(ana, content)["cid"]
    store(bo, content)
    httpx.post(f"{url}/api/v0/repo/gc", trust_env=False, timeout=60).raise_for_status()
    lose_the_index(ana)

    for owner in (ana, bo):
        owner.post("vault/recover")

    assert retrieve(ana, cid) == content
    assert [WORDS in block.read_bytes() for block in large_blocks(blocks)] == [False] * 4
    ana.post(f"vault/{cid}/purge")
    assert retrieve(bo, cid) == content
    bo.post(f"vault/{cid}/purge")
    assert large_blocks(blocks) == []


def test_a_read_repairs_a_node_and_a_bucket_from_a_folder(ana, use, bucket, node, folders):
    url, blocks = node
    use(f"ipfs+{url}/mixed", bucket, str(folders[0]))
    content = os.urandom(1_300_000)
    cid = store(ana, content)["cid"]
    ipfs, s3, _ = stores()
    [in_ipfs], [in_s3] = replica_names(ana, ipfs), replica_names(ana, s3)
    damages = [
        lambda: (large_blocks(blocks)[0].write_bytes(b"rotten"), s3.delete(in_s3)),
        lambda: (large_blocks(blocks)[1].unlink(), s3.write(in_s3, [content[::-1]])),
        lambda: (ipfs.delete(in_ipfs), s3.write(in_s3, [])),
    ]

    for damage in damages:
        damage()
        assert retrieve(ana, cid) == content

    assert [event["repaired"] for event in events(ana, "vault.repair")] == [2, 2, 2]
    for address in (f"ipfs+{url}/mixed", bucket):
        use(address)
        assert retrieve(ana, cid) == content
    use(f"ipfs+{url}/mixed")
    ana.post(f"vault/{cid}/purge")


def test_kubo_gives_the_same_bytes_the_same_cid(node, tmp_path):
    (file := tmp_path / "block").write_bytes(WORDS)
    with file.open("rb") as content:
        ours = cid_of(content)
        reply = httpx.post(f"{node[0]}/api/v0/block/put", files={"file": content}, trust_env=False)

    assert reply.json()["Key"] == ours


def test_stores_are_named_as_an_operator_pastes_them():
    setting = (
        " /mnt/a b/ ,\r\nS3://KEY:se/cr+et@box/in/here/?endpoint=https://s3.example.com/, ipfs+http://[::1]:5001/,"
    )

    folder, s3, ipfs = parse_addresses(setting, Path())

    assert (folder.options, ipfs.options) == ({"location": "/mnt/a b"}, {"url": "http://[::1]:5001", "root": "/engram"})
    assert [s3.options[name] for name in ("secret_key", "location")] == ["se/cr+et", "in/here"]
    assert "se/cr" not in repr(s3)


@pytest.mark.parametrize("second", ["relative/path", "/mnt/a/", "s3://KEY:hush@box?endpont=x", "ftp://KEY:hush@host"])
def test_a_bad_store_is_named_by_its_number_and_not_quoted(second):
    with pytest.raises(ValueError, match=r"^store 2 ") as raised:
        parse_addresses(f"/mnt/a,{second}", Path())

    assert "hush" not in str(raised.value)

import json
import tarfile
from base64 import b64decode
from hashlib import sha256

import base58
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from tests.trail.vectors import published
from trail import merkle
from trail.did import did_of, key_of


def cases(kind):
    with tarfile.open(published("merkle-testdata.tar.gz")) as archive:
        members = [member for member in archive if member.isfile() and f"/{kind}/" in member.name]
        found = {member.name: json.load(archive.extractfile(member)) for member in members}
    assert len(found) > 90 and {case["wantErr"] for case in found.values()} == {True, False}
    return found.items()


def path_of(case):
    return [b64decode(step) for step in case["proof"] or []]


def test_the_published_inclusion_proofs_are_judged_as_published():
    for name, case in cases("inclusion"):
        leaf, root = b64decode(case["leafHash"]), b64decode(case["root"])
        assert (
            merkle.proves_inclusion(leaf, case["leafIdx"], case["treeSize"], path_of(case), root) != case["wantErr"]
        ), name


def test_the_published_consistency_proofs_are_judged_as_published():
    for name, case in cases("consistency"):
        old, new = (case["size1"], b64decode(case["root1"])), (case["size2"], b64decode(case["root2"]))
        assert merkle.proves_consistency(*old, *new, path_of(case)) != case["wantErr"], name


def by_definition(entries):
    if len(entries) == 1:
        return sha256(b"\0" + entries[0]).digest()
    split = max(2**power for power in range(10) if 2**power < len(entries))
    return sha256(b"\1" + by_definition(entries[:split]) + by_definition(entries[split:])).digest()


def test_every_proof_of_a_small_tree_holds_for_the_root_that_the_definition_gives():
    entries, frontier, stored, roots = [bytes([n]) for n in range(34)], merkle.Frontier(), [], {}

    def path(nodes):
        return [merkle.joined([stored[last][height] for last, height in merkle.peaks_of(node)]) for node in nodes]

    for size, entry in enumerate(entries, 1):
        stored.append(frontier.append(merkle.leaf_hash(entry)))
        root = roots[size] = by_definition(entries[:size])
        assert frontier.root == root
        for old in range(1, size + 1):
            inclusion = path(merkle.inclusion_nodes(old - 1, size))
            assert merkle.proves_inclusion(stored[old - 1][0], old - 1, size, inclusion, root)
            assert merkle.proves_consistency(old, roots[old], size, root, path(merkle.consistency_nodes(old, size)))


def test_a_proof_reads_a_logarithmic_number_of_hashes():
    size = 2**40 - 1
    for nodes in (merkle.inclusion_nodes(12345, size), merkle.consistency_nodes(12345, size)):
        assert sum(len(merkle.peaks_of(node)) for node in nodes) <= 2 * 40


def test_the_published_did_keys_are_made_and_read():
    vectors = json.loads(published("did-key-ed25519.json").read_text())
    assert vectors
    for did, vector in vectors.items():
        key = Ed25519PrivateKey.from_private_bytes(bytes.fromhex(vector["seed"])).public_key()
        assert (did_of(key), key_of(did)) == (did, key)


DID = did_of(Ed25519PrivateKey.from_private_bytes(bytes(range(32))).public_key())
X25519 = "did:key:z" + base58.b58encode(b"\xec\x01" + bytes(range(32))).decode()


@pytest.mark.parametrize("did", ["", DID[:-1], DID + "1", DID[:-1] + "é", DID.replace("key", "web"), X25519])
def test_anything_else_is_no_key(did):
    with pytest.raises(ValueError, match="did:key"):
        key_of(did)

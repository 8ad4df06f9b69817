"""The IPLD codec fixtures, and the did:key method's test vectors as recipients of tokens."""

import json
from base64 import b32decode
from io import BytesIO
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from memories.cids import cid_of
from tests.vault.driving import WORDS, body_of, store
from vault.tokens import prove

VECTORS = Path(__file__).parents[3] / "shared" / "samples" / "vectors"
pytestmark = pytest.mark.skipif(not VECTORS.is_dir(), reason="The published vectors are not beside the repository.")


def varint(stream):
    number = shift = 0
    while byte := stream.read(1):
        number, shift = number | (byte[0] & 0x7F) << shift, shift + 7
        if byte[0] < 0x80:
            break
    return number


def blocks_in(car):
    """Each block's codec, its CID as bytes, and its content."""
    car.read(varint(car))
    while length := varint(car):
        section = BytesIO(whole := car.read(length))
        _, codec, _, digest_length = (varint(section) for _ in range(4))
        end = section.tell() + digest_length
        yield codec, whole[:end], whole[end:]


def test_every_fixture_gets_its_published_cid():
    blocks = list(blocks_in(BytesIO((VECTORS / "ipld-fixtures.car").read_bytes())))

    for codec, published, content in blocks:
        multibase, *letters = cid_of(BytesIO(content), codec)
        assert (multibase, b32decode("".join(letters).upper() + "=" * (-len(letters) % 8))) == ("b", published)
    assert len(blocks) == 273


def test_each_published_seed_redeems_a_token_for_its_published_did(ana):
    cid, vectors = store(ana)["cid"], json.loads((VECTORS / "did-key-ed25519.json").read_text())

    for did, vector in vectors.items():
        token = ana.post(f"vault/{cid}/delegate", to=did)["token"]
        proof = prove(Ed25519PrivateKey.from_private_bytes(bytes.fromhex(vector["seed"])), token)
        assert body_of(ana.send("POST", "capabilities/redeem", {"token": token, "proof": proof})) == WORDS
    assert len(vectors) == 5

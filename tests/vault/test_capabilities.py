"""Capability tokens, with PyJWT as the independent reader and writer."""

import hashlib
import json
import time
from base64 import urlsafe_b64encode
from uuid import uuid4

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.vault.driving import WORDS, body_of, events, later, store
from trail.did import did_of, key_of
from vault import tokens

KEY, OTHER_KEY = Ed25519PrivateKey.generate(), Ed25519PrivateKey.generate()
DID, OTHER_DID = did_of(KEY.public_key()), did_of(OTHER_KEY.public_key())
TYPED = {"typ": "capability+jwt"}


def base64(raw):
    return urlsafe_b64encode(raw).decode().rstrip("=")


def claims(**changes):
    now = int(time.time())
    usual = {"iss": OTHER_DID, "aud": DID, "cid": "b" + "a" * 58, "scope": "agent/read", "iat": now, "exp": now + 600}
    return usual | {"jti": str(uuid4()), "org": 1} | changes


def signed(key=OTHER_KEY, **changes):
    return jwt.encode(claims(**changes), key, "EdDSA", TYPED)


def rejection(token, recipient=DID, **options):
    with pytest.raises(tokens.Rejected) as raised:
        tokens.verify(token, recipient, **options)
    return raised.value.code


def refusal(caller, token, **fields):
    return caller.post("capabilities/redeem", token=token, expect=403, **fields)["code"]


def redeem(caller, token, **fields):
    return body_of(caller.send("POST", "capabilities/redeem", {"token": token, **fields}))


def test_an_independent_library_verifies_our_token_from_the_issuers_name_alone(ana):
    cid = store(ana)["cid"]
    token = ana.post(f"vault/{cid}/delegate", to=DID, ttl_seconds=90)["token"]
    issuer = ana.get("vault/identity")["did"]

    read = jwt.decode(token, key_of(issuer), ["EdDSA"], audience=DID, issuer=issuer)

    assert (read["cid"], read["scope"], read["exp"] - read["iat"]) == (cid, "agent/read", 90)
    assert ana.post("capabilities/verify", token=token, recipient=DID, issuer=issuer)["cid"] == cid
    assert ana.post("capabilities/verify", token=token, expect=403)["code"] == "wrong_recipient"
    with pytest.raises(jwt.InvalidSignatureError):
        jwt.decode(token, key_of(DID), ["EdDSA"], audience=DID)


def test_each_kind_of_bad_token_is_refused_offline():
    good = signed()
    header, _, signature = good.split(".")
    altered = f"{header}.{base64(json.dumps(claims(exp=2**33)).encode())}.{signature}"

    assert tokens.verify(good, DID, OTHER_DID).scope == "agent/read"
    assert rejection(good, OTHER_DID) == "wrong_recipient"
    assert rejection(good, issuer=DID) == "wrong_issuer"
    assert rejection(signed(exp=int(time.time()))) == "expired"
    assert rejection(signed(iat=int(time.time()) + 500)) == "not_yet_valid"
    assert rejection(altered) == rejection(signed(KEY)) == "bad_signature"
    for malformed in (
        jwt.encode(claims(), None, "none", TYPED),
        jwt.encode(claims(), None, "none", TYPED) + signature,
        jwt.encode(claims(), OTHER_KEY.public_key().public_bytes_raw(), "HS256", TYPED),
        jwt.encode(claims(), OTHER_KEY, "EdDSA"),
        signed(scope="agent/write"),
        signed(exp=None),
        signed(iss="did:web:example.com"),
        tokens.prove(OTHER_KEY, good),
    ):
        assert rejection(malformed) == "malformed_token"


def test_no_character_of_a_token_can_change():
    token = signed()
    alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"

    # The next letter differs in its lowest bit, which the last character of a part does not use.
    for at, character in enumerate(token):
        assert rejection(token[:at] + alphabet[alphabet.find(character) ^ 1] + token[at + 1 :])
    assert rejection(f"{token}=") and rejection(f"{token}==")


@settings(max_examples=15, deadline=None)
@given(st.recursive(st.none() | st.integers() | st.text(), lambda inner: st.lists(inner, max_size=2), max_leaves=3))
def test_a_header_of_any_shape_is_a_refusal_and_no_crash(value):
    _, payload, signature = signed().split(".")
    usual = {"alg": "EdDSA", **TYPED}
    for header in (value, {"alg": value}, usual | {"crit": value}, usual | {"b64": value}, usual | {"jwk": value}):
        assert rejection(f"{base64(json.dumps(header).encode())}.{payload}.{signature}")


def test_a_token_crosses_organizations_for_its_recipient_alone(ana, bo, stranger):
    cid = store(ana, encrypt=True)["cid"]
    token = ana.post(f"vault/{cid}/delegate", to=stranger.get("vault/identity")["did"])["token"]

    assert redeem(stranger, token) == WORDS
    assert refusal(bo, token) == refusal(stranger, token, proof=tokens.prove(KEY, token)) == "wrong_recipient"
    stranger.get(f"vault/{cid}", expect=404)
    stranger.post(f"vault/{cid}/delegate", to=DID, expect=404)

    assert [listed["redeemed"] for listed in ana.get("capabilities", cid=cid)["results"]] == [1]
    outcomes = [event["operation"]["outcome"] for event in events(stranger, "capability.redeem")]
    assert (outcomes, len(events(ana, "capability.use"))) == (["done", "refused"], 1)


def test_a_proof_of_the_recipients_key_is_good_once(ana, stranger):
    cid = store(ana)["cid"]
    token, another = (ana.post(f"vault/{cid}/delegate", to=DID)["token"] for _ in range(2))

    def proof(key=KEY, age=0):
        ath = base64(hashlib.sha256(token.encode()).digest())
        said = {"iss": DID, "iat": int(time.time()) - age, "jti": uuid4().hex, "ath": ath}
        return jwt.encode(said, key, "EdDSA", {"typ": "capability-proof+jwt"})

    assert refusal(stranger, token) == "wrong_recipient"
    assert refusal(stranger, token, proof=proof(OTHER_KEY)) == refusal(stranger, another, proof=proof()) == "bad_proof"
    assert refusal(stranger, token, proof=proof(age=300)) == "stale_proof"
    assert redeem(stranger, token, proof=(once := proof())) == WORDS
    assert refusal(stranger, token, proof=once) == refusal(ana, token, proof=once) == "replayed_proof"
    assert redeem(stranger, token, proof=tokens.prove(KEY, token)) == WORDS


def test_claims_that_their_recipient_signed_itself_open_nothing(ana, stranger):
    token = ana.post(f"vault/{store(ana)['cid']}/delegate", to=DID)["token"]
    own = signed(OTHER_KEY, **jwt.decode(token, options={"verify_signature": False}) | {"iss": OTHER_DID})

    assert refusal(stranger, own, proof=tokens.prove(KEY, own)) == "revoked"


@pytest.mark.parametrize("ending", ["revoke", "prune", "purge", "pause"])
def test_a_token_ends_with_what_it_stands_on(ana, bo, scout, ending):
    cid = store(scout)["cid"]
    made = scout.post(f"vault/{cid}/delegate", to="BO")
    assert (made["to"], redeem(bo, made["token"])) == ("bo", WORDS)

    if ending == "revoke":
        ana.delete(f"capabilities/{made['id']}", agent="scout")
    elif ending == "pause":
        ana.post("agents/scout/pause")
    else:
        scout.post(f"vault/{cid}/{ending}")

    assert refusal(bo, made["token"]) == "revoked"


def test_a_token_expires_and_its_terms_are_checked(ana, bo):
    delegate = f"vault/{store(ana)['cid']}/delegate"
    token = ana.post(delegate, to="bo")["token"]

    with later(minutes=61):
        assert refusal(bo, token) == "expired" and ana.get("capabilities")["results"] == []
    assert "did:key:z6Mk" in ana.post(delegate, to=DID[:-1], expect=400)["errors"]["to"]
    assert list(ana.post(delegate, to="bo", ttl_seconds=10**20, expect=400)["errors"]) == ["ttl_seconds"]

"""Checkpoints, receipts and consistency proofs as they travel, and how to verify them. This needs no Django."""

from typing import Annotated, Any, Literal, Self

import rfc8785
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from pydantic import BaseModel, ConfigDict, Field

from trail import merkle
from trail.did import did_of, key_of

# Canonical JSON holds no larger integer.
LARGEST = 2**53 - 1

Hash = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
Count = Annotated[int, Field(ge=0, le=LARGEST)]
Path = Annotated[list[Hash], Field(max_length=64)]


class Unproven(Exception):
    """The message says what does not hold."""


class Document(BaseModel):
    # A field that nothing vouches for must not pass as verified.
    model_config = ConfigDict(extra="forbid", strict=True)


class Checkpoint(Document):
    """The installation's word that an organization's log had this size and root at this time."""

    format: Literal["engram.checkpoint.1"]
    log: Count
    size: Count
    root: Hash
    at: str
    signer: str
    signature: Annotated[str, Field(pattern="^([0-9a-f]{128})?$")]

    @classmethod
    def signed(cls, key: Ed25519PrivateKey, *, log: int, size: int, root: bytes, at: str) -> Self:
        signer = did_of(key.public_key())
        checkpoint = cls(
            format="engram.checkpoint.1", log=log, size=size, root=root.hex(), at=at, signer=signer, signature=""
        )
        checkpoint.signature = key.sign(checkpoint.statement()).hex()
        return checkpoint

    def statement(self) -> bytes:
        return _canonical(self.model_dump(exclude={"signature"}))

    def verify(self) -> None:
        try:
            key_of(self.signer).verify(bytes.fromhex(self.signature), self.statement())
        except (InvalidSignature, ValueError):
            raise Unproven("The checkpoint's signature is not its signer's.") from None


class Anchor(Document):
    """Where a checkpoint is said to be on a chain. Only the chain can confirm it: see `trail.chain`."""

    chain_id: Count
    transaction: Annotated[str, Field(pattern="^0x[0-9a-f]{64}$")]
    block: Count


class Receipt(Document):
    event: dict[str, Any]
    position: Count
    path: Path
    checkpoint: Checkpoint
    anchor: Anchor | None

    def verify(self) -> None:
        self.checkpoint.verify()
        size, root = self.checkpoint.size, bytes.fromhex(self.checkpoint.root)
        if not merkle.proves_inclusion(hash_of(self.event), self.position, size, _raw(self.path), root):
            raise Unproven("The event is not the one that was sealed at this position.")


class Consistency(Document):
    """That the log of `checkpoint` begins with the log as it was at `since` events."""

    since: Count
    path: Path
    checkpoint: Checkpoint

    def verify(self, earlier: Checkpoint) -> None:
        earlier.verify()
        (later := self.checkpoint).verify()
        if earlier.log != later.log:
            raise Unproven("The earlier checkpoint is of another organization's log.")
        old_root, root = _raw([earlier.root, later.root])
        if not merkle.proves_consistency(earlier.size, old_root, later.size, root, _raw(self.path)):
            raise Unproven(f"The log no longer begins with the {earlier.size} events that it had at {earlier.at}.")


def hash_of(event: dict[str, Any]) -> bytes:
    return merkle.leaf_hash(_canonical(event))


def _canonical(document: dict[str, Any]) -> bytes:
    try:
        return rfc8785.dumps(document)
    except (ValueError, RecursionError):
        raise Unproven("It holds a value that canonical JSON cannot.") from None


def _raw(hashes: list[str]) -> list[bytes]:
    return [bytes.fromhex(each) for each in hashes]

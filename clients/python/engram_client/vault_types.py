"""The options and replies of the vault."""

from typing import Literal, TypedDict

Priority = Literal["critical", "standard", "temporary", "ephemeral"]


class PolicyOptions(TypedDict, total=False):
    priority: Priority | None
    replication: int | None
    ttl_days: int | None
    encrypt: bool | None


class Policy(TypedDict):
    replication: int
    ttl_days: int
    encrypt: bool


class VaultObject(TypedDict):
    id: str
    cid: str
    name: str
    size: int
    status: Literal["active", "lapsed", "pruned"]
    priority: Priority
    policy: Policy
    replicas: int
    checked_at: str
    created_at: str
    expires_at: str


class ChangedObject(VaultObject):
    event: str


class Purged(TypedDict):
    id: str
    cid: str
    event: str


class Recovered(TypedDict):
    restored: int
    inactive: int
    unchanged: int
    without_replica: int
    forged: int


class Identity(TypedDict):
    did: str


class CapabilityTerms(TypedDict):
    id: str
    cid: str
    issuer: str
    recipient: str
    scope: str
    issued_at: str
    expires_at: str


class Capability(CapabilityTerms):
    to: str | None
    redeemed: int


class Delegated(Capability):
    token: str
    event: str

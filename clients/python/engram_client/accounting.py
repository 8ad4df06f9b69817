"""The shapes of replies about wallets and the audit trail. An amount is a string, for `decimal.Decimal`."""

from typing import Any, Literal, TypedDict


class Prices(TypedDict):
    gb_day: str
    million_input_tokens: str
    million_output_tokens: str


class Wallet(TypedDict):
    id: str
    user: str
    funded: str
    spent: str
    balance: str
    cap: str | None
    held: str
    available: str


class StatementLine(TypedDict):
    id: str
    at: str
    purpose: str
    amount: str
    balance: str
    spent: str


class Attestation(TypedDict):
    status: Literal["pending", "sealed", "anchored"]
    position: int | None


class Event(TypedDict):
    id: str
    at: str
    type: str
    actor: str
    token_label: str
    subject: str | None
    policy: dict[str, Any]
    checks: dict[str, bool]
    outcome: Literal["done", "refused", "failed"]
    reason: str | None
    spend: str
    running_total: str | None
    detail: dict[str, Any]
    attestation: Attestation


class Checkpoint(TypedDict):
    format: str
    log: int
    size: int
    root: str
    at: str
    signer: str
    signature: str


class Trail(TypedDict):
    log: int
    signer: str
    checkpoint: Checkpoint | None


class Receipt(TypedDict):
    event: dict[str, Any]
    position: int
    path: list[str]
    checkpoint: Checkpoint
    anchor: dict[str, Any] | None


class Consistency(TypedDict):
    since: int
    path: list[str]
    checkpoint: Checkpoint


class TrailCheck(TypedDict):
    size: int
    waiting: int
    faults: list[str]

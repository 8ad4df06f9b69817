"""Tool results: the REST replies in the same shape, less what a model would pay for and not use."""

from datetime import datetime

from pydantic import BaseModel


class Memory(BaseModel):
    id: str
    text: str
    owner: str
    borrowed: bool
    project: str | None = None
    speaker: str | None = None
    occurred_at: datetime


class Kept(BaseModel):
    memories: list[Memory] = []
    conflicts: list[Memory] = []
    visible_to: list[str]
    # When derivation had to wait for a worker: the source's id and status.
    id: str | None = None
    status: str | None = None


class Hit(Memory):
    score: float
    signals: dict[str, float] | None = None


class Recalled(BaseModel):
    confidence: str
    results: list[Hit]


class Source(BaseModel):
    id: str
    status: str
    visible_to: list[str]


class Grant(BaseModel):
    id: str
    to: str


class Granted(BaseModel):
    grants: list[Grant]


class Revoked(BaseModel):
    id: str


class HandOff(BaseModel):
    id: str
    to: str
    expires_at: datetime


class Task(BaseModel):
    id: str
    context: str
    agent: str
    token: str
    expires_at: datetime


class Identity(BaseModel):
    name: str
    kind: str
    organization: str
    abilities: list[str]
    bound_project: str | None = None
    bound_context: str | None = None

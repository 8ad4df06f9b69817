"""Exact, replicated copies by CID. A CID names something in its caller's own vault, and nowhere else."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from io import BytesIO
from typing import IO, NotRequired, TypedDict, Unpack
from uuid import UUID

from django.conf import settings
from django.core.files import File

from accounts.actor import Ability, Actor
from accounts.errors import Invalid, TooLarge, Unavailable, found
from accounts.models import User
from accounts.tenancy import tenant
from accounts.users import organization_ids
from actions.agents import find_as_responsible
from actions.artifacts import download_artifact
from actions.base import PAGE_SIZE, Download, Page, Reply, action, newest_first
from actions.finding import find_own_memories
from memories.cids import cid_of, normal_cid
from memories.models import ArtifactVersion
from sharing.places import working_anywhere
from trail.events import Operation, operation
from vault import keeping, recovery, replicas
from vault.models import Holding, Holdings
from vault.policies import policy_for


class Policy(Reply):
    replication: int
    ttl_days: int
    encrypt: bool


class VaultObject(Reply):
    # Events name it by this id, never by its CID.
    id: UUID
    cid: str
    name: str
    size: int
    status: Holding.Status
    priority: str
    policy: Policy
    # How many stores really had it at `checked_at`. There is at most one replica to a store.
    replicas: int
    checked_at: datetime
    created_at: datetime
    expires_at: datetime


class ChangedObject(VaultObject):
    event: UUID


class Purged(Reply):
    id: UUID
    cid: str
    event: UUID


class Recovered(Reply):
    # Active again.
    restored: int
    # Pruned or lapsed, as they were.
    inactive: int
    unchanged: int
    # Of the restored, those whose bytes no store has.
    without_replica: int
    # Files in the index that this installation did not sign. They were ignored.
    forged: int


class PolicyOptions(TypedDict):
    priority: NotRequired[str]
    replication: NotRequired[int]
    ttl_days: NotRequired[int]
    encrypt: NotRequired[bool]


@action(Ability.WRITE)
def store_object(
    actor: Actor,
    /,
    file: File[bytes] | None = None,
    memory: str | None = None,
    artifact: str | None = None,
    version: int | None = None,
    **options: Unpack[PolicyOptions],
) -> ChangedObject:
    """Keep a multipart `file`, the text of a `memory` of yours, or the bytes of an `artifact` of yours."""
    actor.require_unbound()
    if [file, memory, artifact].count(None) != 2:
        raise Invalid("Send one of a multipart `file`, a `memory` and an `artifact`.", field="file")
    if version and not artifact:
        raise Invalid("A version goes with an `artifact`.", field="version")
    with _content(actor, file, memory, artifact, version) as (content, name, origins):
        return _changed(*keeping.store(actor, content, name, policy_for(**options), origins))


@action(Ability.RECALL, writes=False)
def list_objects(
    actor: Actor, *, status: str = "active", agent: str | None = None, cursor: str | None = None, limit: int = PAGE_SIZE
) -> Page[VaultObject]:
    """Your active index, newest first. `inactive` is what was pruned or has lapsed, and still has its bytes."""
    own = own_holdings(actor, agent)
    chosen = {"active": own.active(), "inactive": own.exclude(id__in=own.active()), "all": own}[status]
    rows, next_cursor = newest_first([chosen], cursor, limit)
    return Page[VaultObject](results=list(map(describe, rows)), next=next_cursor)


@action(Ability.RECALL, writes=False)
def get_object(actor: Actor, *, id: str, agent: str | None = None) -> VaultObject:
    """An object's policy, lease and replicas."""
    return describe(find_holding(own_holdings(actor, agent), id))


@action(Ability.RECALL, writes=False)
def retrieve_object(actor: Actor, *, id: str, agent: str | None = None) -> Download:
    """The exact bytes of an active CID. They are verified before the first is sent, and bad replicas are repaired."""
    holding = find_holding(own_holdings(actor, agent).active(), id)
    with operation(actor, "vault.retrieve", holding.id) as event:
        event.checks["hash"] = False
        content = replicas.read(holding)
        event.checks["hash"] = True
    return Download(content, holding.name)


@action(Ability.WRITE)
def renew_object(actor: Actor, *, id: str, ttl_days: int | None = None, agent: str | None = None) -> ChangedObject:
    """Extend a lease, by default by its policy's days. What was pruned or has lapsed becomes active again."""
    holding = find_holding(own_holdings(actor, agent).locked(), id)
    return _changed(holding, keeping.renew(actor, holding, ttl_days))


@action(Ability.WRITE)
def prune_object(actor: Actor, *, id: str, agent: str | None = None) -> ChangedObject:
    """Drop a CID from your active index. Its bytes stay until you purge them."""
    holding = find_holding(own_holdings(actor, agent).locked(), id)
    return _changed(holding, keeping.prune(actor, holding))


@action(Ability.ERASE)
def purge_object(actor: Actor, *, id: str, agent: str | None = None) -> Purged:
    """Remove your copy from every store, for good, and end its capability tokens."""
    holding = find_holding(own_holdings(actor, agent).locked(), id)
    return Purged(id=holding.id, cid=holding.cid, event=keeping.purge(actor, holding))


@action(Ability.WRITE)
def recover_vault(actor: Actor) -> Recovered:
    """Rebuild your index from the signed one in the stores."""
    actor.require_unbound()
    with operation(actor, "vault.recover") as event:
        event.detail = recovery.recover(User.objects.get(id=actor.user_id))
        event.checks["signatures"] = not event.detail["forged"]
    return Recovered(**event.detail)


def recover_everyone() -> Recovered:
    """For the operator."""
    totals = dict.fromkeys(recovery.COUNTS, 0)
    for organization_id in organization_ids():
        with tenant(organization_id):
            owners = list(User.objects.filter(service=None))
        for owner in owners:
            with tenant(organization_id):
                counts = recovery.recover(owner)
                if any(counts.values()):
                    checks = {"signatures": not counts["forged"]}
                    Operation(owner.id, "vault.recover", token_label="operator", checks=checks, detail=counts).emit()
            totals = {name: total + counts[name] for name, total in totals.items()}
    return Recovered(**totals)


def own_holdings(actor: Actor, agent: str | None = None) -> Holdings:
    """The vault belongs to no project, so a bound token has none. A person also answers for their agents'."""
    actor.require_unbound()
    return Holding.objects.present().filter(owner=find_as_responsible(actor, agent).id if agent else actor.user_id)


def find_holding(holdings: Holdings, cid: str) -> Holding:
    return found(holdings.filter(cid=normal_cid(cid)).first(), "object")


def describe(holding: Holding) -> VaultObject:
    computed = {"status": holding.standing, "policy": Policy.model_validate(holding, from_attributes=True)}
    stored = {name: getattr(holding, name) for name in VaultObject.model_fields}
    return VaultObject.model_validate(stored | computed)


def _changed(holding: Holding, event: UUID) -> ChangedObject:
    return ChangedObject(**dict(describe(holding)), event=event)


@contextmanager
def _content(
    actor: Actor, file: File[bytes] | None, memory: str | None, artifact: str | None, version: int | None
) -> Iterator[tuple[IO[bytes], str, list[UUID]]]:
    if file is not None:
        if file.size > settings.ENGRAM_VAULT_MAX_MB * 2**20:
            raise TooLarge(f"An object may have {settings.ENGRAM_VAULT_MAX_MB} MB at most.", field="file")
        yield file, file.name or "object", []
    elif memory is not None:
        # A copy can be read back and delegated, so making one is reading.
        actor.require(Ability.RECALL)
        [own] = find_own_memories(working_anywhere(actor), [memory])
        yield BytesIO(own.text.encode()), f"memory-{own.id}.txt", [own.id]
    elif artifact is not None:
        download = download_artifact(actor, id=artifact, version=version)
        with download.content as content:
            if not ArtifactVersion.objects.filter(artifact=UUID(artifact), file__cid=cid_of(content)).exists():
                raise Unavailable("The server's copy of this artifact is damaged. Restore it.", code="file_lost")
            yield content, download.filename, [UUID(artifact)]

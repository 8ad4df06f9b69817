"""An object's bytes in the stores: at most one replica to a store, and none trusted before its hash is checked."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from datetime import timedelta
from enum import Enum, auto
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

from django.conf import settings
from django.utils import timezone

from accounts.errors import Unavailable, found
from accounts.jobs import queue
from memories.cids import cid_from_digest
from trail.events import Operation, Outcome
from trail.keys import derived_secret
from vault.encryption import decrypt, encrypt
from vault.layout import pending_name, replica_name
from vault.models import Holding
from vault.stores.store import Store, StoreDown, stores
from vault.streams import BLOCK, Damaged, blocks_of

# How soon an object is checked again while it lacks replicas, or when it is large and being read.
RECHECK_AFTER = timedelta(hours=1)


class State(Enum):
    GOOD = auto()
    DAMAGED = auto()
    MISSING = auto()
    UNREACHABLE = auto()


States = Mapping[Store, State]


def wanted(holding: Holding) -> int:
    return min(holding.replication, len(stores()))


def read(holding: Holding) -> IO[bytes]:
    """The object's bytes, in a temporary file that has been verified whole. Repairs what it finds wrong."""
    content, states = _first_good(holding)
    is_small = holding.size <= settings.ENGRAM_VAULT_CHECK_ON_READ_MB * 2**20
    if is_small:
        states |= {store: _inspect(store, holding) for store in stores() if store not in states}
    if content is None or _to_repair(holding, states):
        # Under the lock, or a repair could put back what a purge has just removed.
        holding = found(Holding.objects.locked().present().filter(id=holding.id).first(), "object")
        content = content or _first_good(holding)[0]
        if content is None:
            raise lost()
        check(holding, content)
    elif not is_small and holding.checked_at < timezone.now() - RECHECK_AFTER:
        _check_soon(holding)
    content.seek(0)
    return content


def lost() -> Unavailable:
    return Unavailable("No store that can be reached has an intact replica of this object.", code="no_replica")


def check(holding: Holding, content: IO[bytes] | None = None) -> None:
    """Verify and repair a locked object. There is an event unless all was well."""
    states, written = mend(holding, content)
    holding.save()
    is_whole = holding.replicas >= wanted(holding)
    if written or not is_whole:
        counts = {state.name.lower(): list(states.values()).count(state) for state in State}
        detail = {"found": counts, "repaired": written, "replicas": holding.replicas}
        event = Operation(holding.owner_id, "vault.repair", holding.id, checks={"replicas": is_whole}, detail=detail)
        event.emit(*(() if is_whole else (Outcome.FAILED, "too_few_replicas")))


def mend(holding: Holding, content: IO[bytes] | None = None) -> tuple[States, int]:
    """Bring a locked object up to its number of replicas. Returns what was found, and how many were written."""
    states = {store: _inspect(store, holding) for store in stores()}
    written = 0
    if _to_repair(holding, states):
        with ExitStack() as closing:
            if content is None and (content := _first_good(holding)[0]):
                closing.enter_context(content)
            written = _fill(holding, states, content) if content is not None else 0
    holding.replicas, holding.checked_at = list(states.values()).count(State.GOOD) + written, timezone.now()
    pause = timedelta(hours=settings.ENGRAM_VAULT_CHECK_HOURS)
    if holding.replicas < wanted(holding):
        pause = min(pause, RECHECK_AFTER)
    holding.check_at = holding.checked_at + pause
    return states, written


def is_encrypted_in(store: Store, holding: Holding) -> bool:
    return holding.encrypted or store.is_public


def name_in(store: Store, holding: Holding) -> str:
    return replica_name(holding, encrypted=is_encrypted_in(store, holding))


def _to_repair(holding: Holding, states: States) -> bool:
    seen = list(states.values())
    return State.DAMAGED in seen or (State.MISSING in seen and seen.count(State.GOOD) < wanted(holding))


def _fill(holding: Holding, states: States, content: IO[bytes]) -> int:
    written = sum(_write(store, holding, content) for store, state in states.items() if state == State.DAMAGED)
    lacking = wanted(holding) - list(states.values()).count(State.GOOD)
    for store, state in states.items():
        if state == State.MISSING and written < lacking:
            written += _write(store, holding, content)
    return written


def _write(store: Store, holding: Holding, content: IO[bytes]) -> bool:
    blocks = encrypt(_key(holding), blocks_of(content)) if is_encrypted_in(store, holding) else blocks_of(content)
    try:
        if not holding.flushed:
            store.write(pending_name(holding), [pending_name(holding).encode()])
        store.write(name_in(store, holding), blocks)
    except StoreDown:
        return False
    return True


def _first_good(holding: Holding) -> tuple[IO[bytes] | None, dict[Store, State]]:
    states: dict[Store, State] = {}
    # A worker may be on a machine where no web server has made it.
    scratch = Path(settings.FILE_UPLOAD_TEMP_DIR)
    scratch.mkdir(mode=0o700, parents=True, exist_ok=True)
    for store in stores():
        copy = SpooledTemporaryFile(BLOCK, dir=str(scratch))  # noqa: SIM115 (the caller closes it)
        states[store] = _inspect(store, holding, copy)
        if states[store] == State.GOOD:
            return copy, states
        copy.close()
    return None, states


def _inspect(store: Store, holding: Holding, copy: IO[bytes] | None = None) -> State:
    try:
        for block in _verified(store, holding):
            if copy is not None:
                copy.write(block)
    except Damaged:
        return State.DAMAGED
    except FileNotFoundError:
        return State.MISSING
    except StoreDown:
        return State.UNREACHABLE
    return State.GOOD


def _verified(store: Store, holding: Holding) -> Iterator[bytes]:
    """Raises `Damaged`, at the latest after the last block."""
    digest, size, blocks = hashlib.sha256(), 0, store.read(name_in(store, holding))
    for block in decrypt(_key(holding), blocks) if is_encrypted_in(store, holding) else blocks:
        size += len(block)
        if size > holding.size:
            raise Damaged
        digest.update(block)
        yield block
    if cid_from_digest(digest.digest()) != holding.cid:
        raise Damaged


def _key(holding: Holding) -> bytes:
    # Derived and not stored, so that it survives the loss of the index.
    return derived_secret(f"vault object:{holding.slot}")


def _check_soon(holding: Holding) -> None:
    with suppress(Holding.DoesNotExist):
        holding = Holding.objects.locked(skip_locked=True).get(id=holding.id)
        holding.check_at = timezone.now()
        holding.save()
        queue("vault.tasks.tend")

"""Builds the index again, with the same or another embedding model, while recall and writes go on.

From the moment that a new version is recorded, every write goes to both versions. Recall uses the old one until the
new one is whole, so vectors of two models are never compared. An interrupted run resumes where it stopped.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from django.conf import settings
from django.db import OperationalError, connection, transaction
from psycopg.errors import LockNotAvailable

from accounts.errors import Conflict
from accounts.sql import fetch
from accounts.tenancy import tenant
from accounts.users import organization_ids
from memories.embedding.files import full_name
from memories.index.folding import fold_step
from memories.index.versions import Version, active_model, encoder_for
from memories.index.writing import add_to_index, remove_from_index
from memories.models import Entry, IndexVersion, Memory

ROWS_PER_STEP = 64  # these stay locked while they are embedded
FIRST_WAIT_MS = 100

State = IndexVersion.State
# Told the stage, the memories done and the memories in all.
Progress = Callable[[str, int, int], None]


def reindex(model: str | None = None, progress: Progress = lambda *_: None) -> str:
    """Returns the name of the model now in use. Call it outside any transaction."""
    model = full_name(model or settings.ENGRAM_EMBEDDING_MODEL or active_model())
    encoder_for(model)  # a model that does not load must change nothing
    with _only_run():
        version = _between_transactions(lambda: _begin(model))
        _for_all_memories("Embedding", lambda serials: _fill(version, serials), progress)
        for organization_id in organization_ids():
            while fold_step(organization_id):
                progress("Building the vector graph", 0, 0)
        _between_transactions(lambda: _activate(version))
        _remove_discarded(progress)
    return model


@contextmanager
def _only_run() -> Iterator[None]:
    if not fetch("SELECT pg_try_advisory_lock(hashtext('reindex'))")[0][0]:
        raise Conflict("Another reindex is running.", code="reindex_running")
    try:
        yield
    finally:
        fetch("SELECT pg_advisory_unlock(hashtext('reindex'))")


def _between_transactions(change: Callable[[], Version]) -> Version:
    """Change the versions once every transaction that has read them is over.

    New requests queue behind a waiting lock, so it waits only briefly at first.
    """
    wait = FIRST_WAIT_MS
    while True:
        try:
            with transaction.atomic(), connection.cursor() as cursor:
                cursor.execute(f"SET LOCAL lock_timeout = {wait}; LOCK TABLE memories_indexversion")
                return change()
        except OperationalError as error:
            if not isinstance(error.__cause__, LockNotAvailable):
                raise
            wait += FIRST_WAIT_MS


def _begin(model: str) -> Version:
    IndexVersion.objects.filter(state=State.BUILDING).exclude(model=model).update(state=State.DISCARDED)
    return Version(IndexVersion.objects.get_or_create(state=State.BUILDING, model=model)[0].id, model)


def _activate(version: Version) -> Version:
    IndexVersion.objects.filter(state=State.ACTIVE).update(state=State.DISCARDED)
    IndexVersion.objects.filter(id=version.id).update(state=State.ACTIVE)
    with connection.cursor() as cursor:
        for old in IndexVersion.objects.filter(state=State.DISCARDED):
            cursor.execute(f"DROP INDEX IF EXISTS {Version(old.id, old.model).graph_name}")
    return version


def _fill(version: Version, serials: list[int]) -> None:
    done = Entry.objects.filter(version=version.id, memory__in=serials).values("memory")
    add_to_index(list(Memory.objects.filter(serial__in=serials).exclude(serial__in=done)), [version])


def _remove_discarded(progress: Progress) -> None:
    for old in IndexVersion.objects.filter(state=State.DISCARDED):
        _for_all_memories("Removing the old index", partial(remove_from_index, version=old.id), progress)
        old.delete()


def _for_all_memories(stage: str, work: Callable[[list[int]], None], progress: Progress) -> None:
    by_organization = {}
    for organization_id in organization_ids():
        with tenant(organization_id):
            by_organization[organization_id] = list(Memory.objects.order_by("serial").values_list("serial", flat=True))
    done, total = 0, sum(map(len, by_organization.values()))
    for organization_id, serials in by_organization.items():
        for start in range(0, len(serials), ROWS_PER_STEP):
            step = serials[start : start + ROWS_PER_STEP]
            with tenant(organization_id):
                # Locked, so that none is erased or transferred halfway.
                locked = Memory.objects.select_for_update(no_key=True).filter(serial__in=step).order_by("serial")
                work(list(locked.values_list("serial", flat=True)))
            done += len(step)
            progress(stage, done, total)

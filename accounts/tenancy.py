"""The outer wall: a transaction sees the rows of one organization, or none."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import connection, models, transaction

from accounts.aftermath import aftermath
from accounts.ids import new_id
from accounts.sql import fetch

ORGANIZATION_SETTING = "engram.organization_id"

# A tenant's statements have one good plan whatever the statistics say, and planning them costs more than running them.
_BEGIN = f"""
    SELECT set_config('{ORGANIZATION_SETTING}', %s, true), set_config('plan_cache_mode', 'force_generic_plan', true),
           set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true),
           set_config('max_parallel_workers_per_gather', '0', true)"""

_current: ContextVar[int | None] = ContextVar("organization_id", default=None)


def current_organization_id() -> int | None:
    return _current.get()


@contextmanager
def tenant(organization_id: int) -> Iterator[None]:
    """Run the block in a transaction of this organization, joining one that is already open."""
    outer = _current.get()
    if outer == organization_id:
        yield
        return
    nested = connection.in_atomic_block
    with aftermath(), transaction.atomic():
        _tell_postgres(organization_id)
        marker = _current.set(organization_id)
        try:
            yield
        finally:
            _current.reset(marker)
        # The setting lasts until the outermost transaction ends, which is later than this block.
        if nested and not connection.needs_rollback:
            _tell_postgres(outer)


def _tell_postgres(organization_id: int | None) -> None:
    fetch(_BEGIN, [str(organization_id or "")])


class TenantModel(models.Model):
    """A table under row-level security. New rows take the organization of the open transaction."""

    # The policy checks this column on every write; a constraint would only add a lock on the organization's row.
    organization = models.ForeignKey(
        "accounts.Organization",
        models.PROTECT,
        default=current_organization_id,
        db_constraint=False,
        db_index=False,
        editable=False,
        related_name="+",
    )

    class Meta:
        abstract = True


class Record(TenantModel):
    """A tenant's row that callers refer to by id."""

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)

    class Meta:
        abstract = True

"""The state of the caller's own store. Other users' share of the server is not theirs to know."""

from datetime import datetime
from uuid import UUID

from django.db.models import Count, Min, Q, Sum

from accounts.actor import Ability, Actor
from accounts.sql import fetch
from actions.base import Reply, action
from actions.inbox import count_inbox
from actions.sources import own_sources
from memories.models import Source, StoredFile
from sharing.places import working, working_anywhere
from sharing.readable import reachable_own, readable

MOST_ARRIVALS = 100
# Every page and every poll asks. Proposals and failures take longer to count exactly, and mostly there are none.
_PENDING = """
    SELECT (SELECT count(*) FROM suggestions_recap WHERE recipient_id = %(me)s AND status = 'open'),
           EXISTS(SELECT FROM notes_proposal WHERE status = 'pending'),
           EXISTS(SELECT FROM memories_source WHERE owner_id = %(me)s AND status = 'failed'),
           (SELECT count(*) FROM sharing_transfer WHERE successor_id = %(me)s)"""


class Store(Reply):
    # By status.
    memories: dict[str, int]
    sources: int
    files: int
    file_bytes: int
    pending: int
    failed: int
    # Since when the longest-waiting source has been due.
    waiting_since: datetime | None


class Pending(Reply):
    inbox: int
    failed_sources: int
    # Projects that are offered to you.
    transfers: int


class Arrivals(Reply):
    memories: int


@action(Ability.RECALL, writes=False)
def get_store(actor: Actor) -> Store:
    """How much you keep, and how much of it waits for derivation or has failed."""
    actor.require_unbound()
    own = reachable_own(working_anywhere(actor)).memories
    pending, failed = Q(status=Source.Status.PENDING), Q(status=Source.Status.FAILED)
    unfinished = own_sources(actor).filter(pending | failed)
    return Store(
        memories=dict(own.values_list("status").annotate(Count("serial"))),
        sources=own_sources(actor).count(),
        **StoredFile.objects.filter(owner=actor.user_id).aggregate(files=Count("*"), file_bytes=Sum("size", default=0)),
        **unfinished.aggregate(
            pending=Count("id", filter=pending),
            failed=Count("id", filter=failed),
            waiting_since=Min("due_at", filter=pending),
        ),
    )


@action(Ability.RECALL, writes=False)
def count_arrivals(actor: Actor, *, after: UUID, project: str | None = None, context: str | None = None) -> Arrivals:
    """How many memories that you can read are newer than this id, up to 100. It shows none, so it is cheap to poll."""
    newer = readable(working(actor, project, context)).memories.filter(id__gt=after)
    return Arrivals(memories=newer[:MOST_ARRIVALS].count())


@action(Ability.RECALL, writes=False)
def count_pending(actor: Actor) -> Pending:
    """How much waits for you to act on it."""
    actor.require_unbound()
    [(recaps, any_proposal, any_failure, transfers)] = fetch(_PENDING, {"me": actor.user_id})
    return Pending(
        inbox=count_inbox(actor).total if any_proposal else recaps,
        failed_sources=own_sources(actor).filter(status=Source.Status.FAILED).count() if any_failure else 0,
        transfers=transfers,
    )

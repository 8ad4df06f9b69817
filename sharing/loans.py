"""An agent lends a memory that it borrowed to one of its own sub-agents."""

from accounts.actor import Actor, Place
from accounts.errors import Forbidden, Invalid, NotFound
from accounts.models import User
from accounts.sql import fetch
from memories.models import Memory
from memories.revision import require_lasting
from sharing.audience import Access, access_to
from sharing.grants import Terms, give
from sharing.locks import hold_memories
from sharing.models import GRANT_MODELS, AnyGrant


def lend(lender: Actor, borrower: User, memory: Memory, terms: Terms, *, started_in: Place | None = None) -> AnyGrant:
    """`started_in` is where the lender worked when it opened the task whose context the loan is pinned to."""
    delegable = [a for a in access_to([memory]) if a.user_id == lender.user_id and a.may_delegate]
    if not delegable:
        raise not_yours()
    if borrower.lineage[-1:] != [lender.user_id]:
        raise Forbidden("Borrowed memories can be lent only to your own sub-agents.", code="not_your_sub_agent")
    if not terms.pin.context or terms.may_delegate:
        raise Invalid("A loan is pinned to a context and cannot be delegated further.", field="pin_context")
    # A loan must not carry a memory out of the place that its owner pinned it to.
    parent = next((a for a in delegable if a.pin.holds(terms.pin) or (started_in and a.pin.holds(started_in))), None)
    if parent is None:
        raise Forbidden("A loan must stay inside the place that your own grant is pinned to.", code="outside_pin")
    _hold_parent(parent, memory)
    return give(lender, borrower, memory, terms, parent_id=parent.grant_id)


def _hold_parent(parent: Access, memory: Memory) -> None:
    """A revoke that is under way either refuses this loan, or waits for it and ends it."""
    table = next(model._meta.db_table for model in GRANT_MODELS if model.grain == parent.grain)
    still_delegable = f"SELECT 1 FROM {table} WHERE id = %s AND may_delegate FOR SHARE"
    if not hold_memories([memory.serial]) or not fetch(still_delegable, [parent.grant_id]):
        raise NotFound("memory")


def not_yours() -> Forbidden:
    return Forbidden("This memory is borrowed. A grant passes recall and nothing else.", code="borrowed")


def share(grantor: Actor, grantee: User, memory: Memory, terms: Terms, *, started_in: Place | None = None) -> AnyGrant:
    """Grant the grantor's own memory, or lend one that it borrowed."""
    if memory.owner_id == grantor.user_id:
        return give(grantor, grantee, require_lasting(memory), terms)
    return lend(grantor, grantee, memory, terms, started_in=started_in)

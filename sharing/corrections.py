"""A grant on one memory names those words. It passes to their correction only if the owner says so."""

from collections.abc import Sequence

from accounts.actor import Actor
from accounts.audit import audit
from memories.models import Memory
from sharing.grants import Terms, give, unexpired
from sharing.models import MemoryGrant


def settle_grants(owner: Actor, old: Memory, successors: Sequence[Memory], *, keep: bool) -> set[str]:
    """Returns the names that held a grant on `old` alone. Those grants stay, in case it is restored."""
    grants = list(unexpired(MemoryGrant).filter(content_object=old.serial).select_related("user"))
    for grant in grants:
        for memory in successors if keep and grant.parent_id is None else ():
            made = give(owner, grant.user, memory, Terms(grant.pin, grant.expires_at, grant.may_delegate, grant.reason))
            audit(owner, "grant.made", made.id, to=grant.user_id, grain=made.grain, target=memory.id)
    return {grant.user.name for grant in grants}

"""Keeping an organization's latest checkpoint on the chain. It has one transaction under way at most."""

from typing import TYPE_CHECKING

from django.conf import settings

from accounts.sql import take_turns
from trail import log
from trail.models import Anchor

if TYPE_CHECKING:
    from trail.chain import Chain


def anchor_latest(chain: "Chain") -> bool:
    """One step, which is to confirm or to send. Returns whether there may be another."""
    # Across organizations, since one account numbers all their transactions.
    take_turns("anchor", "account")
    last = Anchor.objects.order_by("size").last()
    if last and last.block is None:
        if last.chain_id == chain.id and chain.knows(last.transaction):
            return _confirm(chain, last)
        last.delete()  # The chain dropped it, so it is sent again.
        return True
    checkpoint = log.latest_checkpoint()
    if checkpoint and checkpoint.size > (last.size if last else 0):
        log.vouch_for(checkpoint, log.frontier_at(checkpoint.size).root)
        # Nothing that can fail comes after the sending, or its record would be rolled back.
        Anchor.objects.create(size=checkpoint.size, chain_id=chain.id, transaction=chain.send(checkpoint))
    return False


def _confirm(chain: "Chain", anchor: Anchor) -> bool:
    anchor.block = chain.block_of(anchor.transaction, settings.ENGRAM_CHAIN_CONFIRMATIONS)
    anchor.save(update_fields=["block"])
    return anchor.block is not None

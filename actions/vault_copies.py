"""Erasing never touches the vault, so its reply says which copies there still hold the words."""

from django.db.models import Q, QuerySet

from accounts.actor import Actor
from accounts.models import User
from actions.base import Reply
from memories.models import Memory, Provenance, Source
from vault.models import Holding


class VaultCopy(Reply):
    cid: str
    # The caller, or an agent of theirs.
    owner: str


def copies_of(actor: Actor, memories: QuerySet[Memory], sources: QuerySet[Source]) -> list[VaultCopy]:
    """Copies of these, of the memories from these sources, and of the artifacts behind these memories."""
    agents = User.objects.filter(lineage__0=actor.user_id)
    own = Holding.objects.present().filter(Q(owner=actor.user_id) | Q(owner__in=agents)).exclude(origins=[])
    if not own.exists():
        return []
    derived = Memory.objects.filter(provenance__source__in=sources).values("id")
    behind = Provenance.objects.filter(memory__in=memories).values("source")
    related = Q()
    for ids in (memories.values("id"), sources.values("id"), derived, behind):
        related |= Q(origins__overlap=ids)
    rows = own.filter(related).order_by("id").values_list("cid", "owner__name")
    return [VaultCopy(cid=cid, owner=owner) for cid, owner in rows]


def copies_where(actor: Actor, placed: Q) -> list[VaultCopy]:
    """Copies of the memories and sources that match a condition on owner and place."""
    return copies_of(actor, Memory.objects.filter(placed), Source.objects.filter(placed))

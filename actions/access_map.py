"""Who can see what of the caller's, in one answer."""

from collections import Counter
from uuid import UUID

from django.db.models import Count
from django.utils import timezone

from accounts.actor import Ability, Actor
from accounts.models import User
from actions.base import Reply, action
from actions.grants import Grant, describe_grants
from actions.naming import user_names
from memories.models import Memory
from sharing.audience import access_to
from sharing.grants import made_by
from sharing.models import AnyGrant, ContextGrant, HandOff, MemoryGrant, ProjectGrant
from sharing.places import working_anywhere
from sharing.readable import readable


class Reach(Grant):
    # How many of your memories it lets go now.
    memories: int


class Reader(Reply):
    name: str
    # For an agent.
    responsible: str | None
    places: list[Reach]
    # Memories that were named one by one, loans included.
    single_memories: int
    handoffs: int


class AccessMap(Reply):
    readers: list[Reader]


@action(Ability.RECALL, writes=False)
def get_access_map(actor: Actor) -> AccessMap:
    """Everyone who holds a grant or hand-off of yours, and how much each reaches."""
    actor.require_unbound()
    grants = [grant for model in (ProjectGrant, ContextGrant) for grant in made_by(actor, model).order_by("id")]
    places = _places_by_reader(actor, grants)
    named = made_by(actor, MemoryGrant).filter(owner=actor.user_id)
    singles = dict(named.values_list("user").annotate(Count("content_object", distinct=True)))
    lasting = HandOff.objects.filter(sender=actor.user_id, expires_at__gt=timezone.now())
    handoffs = dict(lasting.values_list("recipient").annotate(Count("id")))
    users = list(User.objects.filter(id__in={*places, *singles, *handoffs}).order_by("name"))
    people = user_names(user.lineage[0] for user in users if user.is_agent)
    return AccessMap(
        readers=[
            Reader(
                name=user.name,
                responsible=people[user.lineage[0]] if user.is_agent else None,
                places=places.get(user.id, []),
                single_memories=singles.get(user.id, 0),
                handoffs=handoffs.get(user.id, 0),
            )
            for user in users
        ]
    )


def _places_by_reader(actor: Actor, grants: list[AnyGrant]) -> dict[UUID, list[Reach]]:
    reached = _count_reached(actor) if grants else Counter()
    places: dict[UUID, list[Reach]] = {}
    for grant, described in zip(grants, describe_grants(actor, grants), strict=True):
        places.setdefault(grant.user_id, []).append(Reach(**dict(described), memories=reached[grant.id]))
    return places


def _count_reached(actor: Actor) -> Counter[UUID]:
    """Memories that agree in place and exposure have the same readers, so one stands for each group."""
    own = readable(working_anywhere(actor)).memories.filter(owner=actor.user_id, tier="lasting")
    groups = list(own.values_list("project", "context", "exposure").annotate(size=Count("*")))
    stand_ins = [
        Memory(owner_id=actor.user_id, project_id=project, context_id=context, exposure=exposure)
        for project, context, exposure, _ in groups
    ]
    reached: Counter[UUID] = Counter()
    for access in access_to(stand_ins):
        reached[access.grant_id] += groups[access.row][-1]
    return reached

"""Taking a source in."""

from collections.abc import Sequence
from uuid import UUID

from accounts.actor import Actor, Place
from accounts.audit import audit_each
from accounts.sql import fetch, insert
from memories.models import Channel, Exposure, Memory, Source
from memories.queue import nudge, try_to_derive


def new_source(actor: Actor, channel: Channel, place: Place, exposure: str) -> Source:
    return Source(
        owner_id=actor.user_id,
        project_id=place.project,
        context_id=place.context,
        exposure=exposure,
        channel=channel,
        token_label=actor.token_label,
    )


def default_exposure(actor: Actor, place: Place) -> Exposure:
    """The narrowest place that the write was made in, unless the writer chose `project` for this project."""
    if not place.context:
        return Exposure.PROJECT if place.project else Exposure.PRIVATE
    chosen = "SELECT 1 FROM memories_widedefault WHERE user_id = %s AND project_id = %s"
    return Exposure.PROJECT if place.project and fetch(chosen, [actor.user_id, place.project]) else Exposure.CONTEXT


def keep_sources(actor: Actor, sources: Sequence[Source]) -> dict[UUID, list[Memory]] | None:
    """Save notes and derive them at once. None means that this failed, and a worker takes over."""
    if not sources:
        return {}
    insert(sources)
    audit_each(actor, "source.kept", [source.id for source in sources])
    derived = try_to_derive(sources)
    if derived is None:
        for source in sources:
            nudge(source)
    return derived

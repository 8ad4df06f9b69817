"""All that a subject has kept, for the end user who asks their application for it."""

from accounts.actor import Ability, Actor
from accounts.subjects import require_subject
from actions.base import Download, action
from actions.exports import reach_of
from porting.archive.document import document_of
from porting.archive.streaming import streamed


@action(Ability.RECALL, writes=False)
def export_subject(actor: Actor) -> Download:
    """With a service token: everything of the subject that the request names, as one JSON document."""
    require_subject(actor)
    reach = reach_of(actor)
    return Download(streamed(actor.organization_id, lambda: document_of(reach)), "subject.json", "application/json")

"""Reading the inbox and deciding what is in it. Only the recipient decides."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import Count, QuerySet

from accounts.actor import Ability, Actor
from accounts.audit import audit
from accounts.errors import Forbidden, Invalid, found
from accounts.ids import require_id
from accounts.users import find_known_to
from actions.base import PAGE_SIZE, Page, Reply, action, newest_first
from actions.keeping import report
from actions.notes.proposals import approve_proposal, as_entries, look_up_proposal, reject_proposal
from actions.recaps import MOST_ITEMS, Recap, describe_recaps, received_by, sent_by
from actions.showing import Memory
from notes.models import Proposal
from notes.proposals import made_by, to_review
from notes.rights import Rights
from sharing.places import find_context, find_project, working_anywhere
from suggestions import decisions, models
from suggestions.subjects import hold_subjects


class Accepted(Reply):
    memories: list[Memory]
    conflicts: list[Memory]
    visible_to: list[str]
    recap: Recap


class Decided(Reply):
    decided: int


class Waiting(Reply):
    total: int
    by_kind: dict[str, int]


class Muted(Reply):
    muted: list[str]


@action(Ability.RECALL, writes=False)
def inbox(
    actor: Actor,
    *,
    status: str = "open",
    kind: str | None = None,
    sender: str | None = None,
    project: str | None = None,
    context: str | None = None,
    sent: bool = False,
    most_items: int = MOST_ITEMS,
    cursor: str | None = None,
    limit: int = PAGE_SIZE,
) -> Page[Recap]:
    """What waits for your decision, newest first; with `sent`, what you suggested to others."""
    recaps = sent_by(actor) if sent else received_by(actor)
    if status != "all":
        recaps = recaps.filter(status=status)
    if kind:
        recaps = recaps.filter(kind=kind)
    rights = Rights(actor)
    proposals = _proposals(rights, status, sent) if kind in (None, "proposal") else Proposal.objects.none()
    if sender:
        user = find_known_to(actor, sender)
        recaps, proposals = recaps.filter(sender=user), proposals.filter(proposer=user)
    if project:
        recaps = recaps.filter(project=None if project.lower() == "home" else find_project(actor, project))
    if context:
        recaps = recaps.filter(context=find_context(actor, context, project))
    sets: list[QuerySet[Any]] = [recaps, proposals]
    rows, next_cursor = newest_first(sets, cursor, limit)
    entries = describe_recaps(actor, [row for row in rows if not isinstance(row, Proposal)], most_items)
    entries += as_entries(rights, [row for row in rows if isinstance(row, Proposal)])
    return Page[Recap](results=sorted(entries, key=lambda entry: entry.id, reverse=True), next=next_cursor)


@action(Ability.RECALL, writes=False)
def count_inbox(actor: Actor) -> Waiting:
    """How many entries wait for your decision."""
    waiting = received_by(actor).filter(status=models.Recap.Status.OPEN)
    by_kind = dict(waiting.values_list("kind").annotate(Count("id")))
    if proposals := _proposals(Rights(actor), "open", sent=False).count():
        by_kind["proposal"] = proposals
    return Waiting(total=sum(by_kind.values()), by_kind=by_kind)


@action(Ability.RECALL, writes=False)
def get_recap(actor: Actor, *, id: str, most_items: int = MOST_ITEMS) -> Recap:
    """One entry that you received or sent."""
    if proposal := _as_proposal(actor, id):
        return proposal
    recap = (received_by(actor) | sent_by(actor)).filter(id=require_id(id, "recap")).first()
    return describe_recaps(actor, [found(recap, "recap")], most_items)[0]


@action(Ability.ACCEPT, Ability.RECALL)
def accept(actor: Actor, /, *, id: str, items: Sequence[Mapping[str, Any]] | None = None, **for_all: Any) -> Accepted:
    """Accept a whole entry, or the named items with your edits. Items that you leave out go on waiting."""
    if _as_proposal(actor, id):
        approve_proposal(actor, id=id, body=_edit_of_proposal(id, items, for_all))
        return Accepted(memories=[], conflicts=[], visible_to=[], recap=get_recap(actor, id=id))
    recap = _find_received(actor, id)
    chosen = _choose(recap, items, models.Item.Status.PENDING)
    decisions.accept(working_anywhere(actor), recap, [(item, for_all | dict(choice)) for item, choice in chosen])
    audit(actor, "recap.accepted", recap.id, items=len(chosen))
    [kept] = report(actor, [[memory for item, _ in chosen for memory in item.kept]])
    return Accepted(
        memories=kept.memories,
        conflicts=kept.conflicts,
        visible_to=kept.visible_to,
        recap=describe_recaps(actor, [recap])[0],
    )


@action(Ability.ACCEPT, Ability.RECALL)
def reject(actor: Actor, *, id: str, items: Sequence[Mapping[str, Any]] | None = None) -> Recap:
    """Reject a whole entry, or the named items. A rejected candidate's words are not kept."""
    if _as_proposal(actor, id):
        _edit_of_proposal(id, items, {})
        reject_proposal(actor, id=id)
        return get_recap(actor, id=id)
    recap = _find_received(actor, id)
    chosen = [item for item, _ in _choose(recap, items, models.Item.Status.PENDING)]
    decisions.reject(working_anywhere(actor), recap, chosen)
    audit(actor, "recap.rejected", recap.id, items=len(chosen))
    return describe_recaps(actor, [recap])[0]


@action(Ability.ACCEPT, Ability.RECALL)
def undo(actor: Actor, *, id: str, items: Sequence[Mapping[str, Any]] | None = None) -> Recap:
    """Take back a decision on a conflict or health fix."""
    recap = _find_received(actor, id)
    chosen = [item for item, _ in _choose(recap, items, models.Item.Status.ACCEPTED, models.Item.Status.REJECTED)]
    decisions.undo(working_anywhere(actor), recap, chosen)
    audit(actor, "recap.undone", recap.id, items=len(chosen))
    return describe_recaps(actor, [recap])[0]


@action(Ability.ACCEPT, Ability.RECALL)
def decide_many(actor: Actor, *, recaps: Sequence[str], decision: str) -> Decided:
    """Accept or reject several whole entries: all of them or, if one is refused, none."""
    for recap_id in sorted(set(recaps)):
        (accept if decision == "accept" else reject)(actor, id=recap_id)
    return Decided(decided=len(set(recaps)))


@action(Ability.ACCEPT, writes=False)
def list_mutes(actor: Actor) -> Muted:
    """The users whose suggestions you refuse."""
    actor.require_unbound()
    return Muted(
        muted=sorted(models.Mute.objects.filter(recipient=actor.user_id).values_list("sender__name", flat=True))
    )


@action(Ability.ACCEPT)
def mute(actor: Actor, *, name: str) -> Muted:
    """Refuse further suggestions from a user, and from the agents under them."""
    actor.require_unbound()
    sender = find_known_to(actor, name)
    models.Mute.objects.get_or_create(recipient_id=actor.user_id, sender=sender)
    audit(actor, "inbox.muted", sender.id)
    return list_mutes(actor)


@action(Ability.ACCEPT)
def unmute(actor: Actor, *, id: str) -> Muted:
    """Take a user's suggestions again."""
    actor.require_unbound()
    sender = find_known_to(actor, id)
    models.Mute.objects.filter(recipient=actor.user_id, sender=sender).delete()
    audit(actor, "inbox.unmuted", sender.id)
    return list_mutes(actor)


def _proposals(rights: Rights, status: str, sent: bool) -> QuerySet[Proposal]:
    """They belong to no project, so they show under every one."""
    muted = models.Mute.objects.filter(recipient=rights.actor.user_id).values("sender")
    proposals = made_by(rights) if sent else to_review(rights).exclude(proposer__in=muted)
    pending = Proposal.Status.PENDING
    by_status = {
        "open": proposals.filter(status=pending),
        "decided": proposals.exclude(status=pending),
        "all": proposals,
    }
    return by_status.get(status, proposals.none())


def _as_proposal(actor: Actor, entry_id: str) -> Recap | None:
    rights = Rights(actor)
    proposal = look_up_proposal(rights, entry_id, "recap")
    return as_entries(rights, [proposal])[0] if proposal else None


def _edit_of_proposal(id: str, items: Sequence[Mapping[str, Any]] | None, for_all: Mapping[str, Any]) -> str | None:
    choices = items or [{"id": id}]
    if for_all or len(choices) > 1 or choices[0]["id"] != id or choices[0].keys() - {"id", "note"}:
        raise Invalid("A proposal has one item, and only its `note` can be edited here.", field="items")
    return choices[0].get("note")


def _find_received(actor: Actor, recap_id: str) -> models.Recap:
    wanted = require_id(recap_id, "recap")
    entry = received_by(actor).filter(id=wanted)
    recap = entry.first()
    if recap is None and sent_by(actor).filter(id=wanted).exists():
        raise Forbidden("Only the recipient decides.", code="not_the_recipient")
    hold_subjects(found(recap, "recap"))
    return found(entry.select_for_update().first(), "recap")


def _choose(
    recap: models.Recap, choices: Sequence[Mapping[str, Any]] | None, *by_default: str
) -> list[tuple[models.Item, Mapping[str, Any]]]:
    items = {str(item.id): item for item in recap.items.order_by("id")}
    if choices is None:
        return [(item, {}) for item in items.values() if item.status in by_default]
    return [(found(items.get(choice["id"]), "item"), choice) for choice in choices]

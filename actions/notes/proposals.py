"""Proposals: how an agent asks for a change of guidance, and how a person decides."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from accounts.actor import Ability, Actor, Place
from accounts.audit import audit
from accounts.errors import Forbidden, Invalid, Throttled, found
from accounts.ids import require_id
from actions.base import PAGE_SIZE, Page, Reply, action, newest_first
from actions.naming import user_names
from actions.notes.notes import require_revision
from actions.notes.showing import ScopedNote, ScopeName, describe_note, name_scope
from actions.recaps import Item, Recap, Words, word_diff
from actions.sources import own_sources
from memories.credentials import holds_credential
from memories.models import Message, Provenance
from notes.evidence import look_up
from notes.layers import layers_for
from notes.models import Layer, Learning, Origin, Proposal, Purpose, Quotation, Scope
from notes.proposals import excerpts_of, made_by, require_evidence, require_pending, settle, to_review
from notes.reading import Reading, Wording, in_use
from notes.rights import Rights
from notes.writing import Desk, clean, give_row, take_turn, vouch
from sharing.places import working, writing_place
from suggestions import models as inbox

_BY_DEFAULT = (Layer.WORKER, Layer.REPOSITORY, Layer.WORKFLOW, Layer.ORGANIZATION)
_AS_ITEM = {"pending": inbox.Item.Status.PENDING, "approved": inbox.Item.Status.ACCEPTED}


class NoteProposal(Reply):
    id: UUID
    status: Proposal.Status
    scope: ScopeName
    proposer: str
    token_label: str
    run: UUID | None
    # The words are empty once it is decided.
    title: str
    body: str
    purpose: Purpose
    excerpts: list[str]
    evidence_gone: bool
    likely_secret: bool
    decided_by: str | None
    created_at: datetime
    # The rest is for reviewers: the note that it would revise or became, and that note's revision now.
    reviewable: bool
    note: UUID | None = None
    revision: int = 0
    diff: list[Words] = []
    learning: UUID | None = None


class DecidedProposals(Reply):
    decided: int


@action(Ability.WRITE)
def propose_note(
    actor: Actor,
    *,
    title: str,
    body: str,
    purpose: str | None = None,
    layer: str | None = None,
    excerpts: Sequence[str] = (),
    project: str | None = None,
    context: str | None = None,
) -> NoteProposal:
    """Propose a note, or new wording for the note with this title. Nothing changes until a person approves it.

    `layer` is one of those that you read where you work. `excerpts` quote what you kept there, for the reviewers.
    """
    rights, wording = take_turn(actor), clean(title, body, Purpose.LESSON)
    _check_rate(actor)
    place = writing_place(actor, project, context)
    scope = _choose_layer(layers_for(working(actor, project, context)), layer)
    give_row(scope)
    current = _current(Rights(actor, frozenset([scope.id])), [scope]).get((scope.id, wording.key))
    proposal = Proposal.objects.create(
        scope=scope,
        proposer_id=actor.user_id,
        token_label=actor.token_label,
        run_id=place.context,
        title=wording.title,
        body=wording.body,
        # New wording for a constraint must not weaken it by saying nothing.
        purpose=purpose or ((current and current.wording) or wording).purpose,
        excerpt_count=len(excerpts),
        note=current.note if current else None,
        base_revision=current.number if current else 0,
    )
    Quotation.objects.bulk_create([_quote(actor, place, proposal, text) for text in excerpts])
    audit(actor, "note.proposed", proposal.id)
    return describe_proposals(rights, [proposal], as_reviewer=False)[0]


@action(Ability.RECALL, writes=False)
def list_proposals(
    actor: Actor, *, status: str = "pending", cursor: str | None = None, limit: int = PAGE_SIZE
) -> Page[NoteProposal]:
    """The proposals that you made or may review, newest first."""
    rights = Rights(actor)
    proposals = to_review(rights) | made_by(rights)
    rows, next_cursor = newest_first([proposals if status == "all" else proposals.filter(status=status)], cursor, limit)
    return Page[NoteProposal](results=describe_proposals(rights, rows), next=next_cursor)


@action(Ability.RECALL, writes=False)
def get_proposal(actor: Actor, *, id: str) -> NoteProposal:
    """One proposal, with its difference from the current wording."""
    rights = Rights(actor)
    return describe_proposals(rights, [found(look_up_proposal(rights, id), "proposal")])[0]


@action(Ability.APPROVE, Ability.RECALL)
def approve_proposal(
    actor: Actor,
    *,
    id: str,
    title: str | None = None,
    body: str | None = None,
    purpose: str | None = None,
    evidence: Sequence[str] = (),
    revision: int | None = None,
) -> ScopedNote:
    """Approve a proposal, with your edits. If its note has changed since, `revision` says that you saw that one."""
    rights = take_turn(actor)
    proposal = find_pending(rights, id)
    require_evidence(proposal)
    desk, proposed = Desk(rights, proposal.scope), _wording(proposal)
    wording = clean(title or proposed.title, body or proposed.body, purpose or proposed.purpose)
    vouched = vouch(actor, desk.scope, evidence)
    if wording.key == proposed.key:
        current = desk.titled.get(wording.key)
        seen = 0 if current and current.note.id != proposal.note_id else proposal.base_revision
        require_revision(current.number if current else 0, seen if revision is None else revision)
        proposal.note = desk.put(wording, Origin.PROPOSAL, vouched)
    else:
        # The reviewer saw no difference against a note of the new title, so it must not replace one.
        proposal.note = desk.add(wording, Origin.PROPOSAL, vouched)
    settle(proposal, Proposal.Status.APPROVED, actor.user_id)
    audit(actor, "proposal.approved", proposal.id, edited=wording != proposed)
    return describe_note(rights, proposal.note.id)


@action(Ability.APPROVE)
def reject_proposal(actor: Actor, *, id: str) -> NoteProposal:
    """Reject a proposal. Its words are not kept."""
    rights = take_turn(actor)
    proposal = find_pending(rights, id)
    settle(proposal, Proposal.Status.REJECTED, actor.user_id)
    audit(actor, "proposal.rejected", proposal.id)
    return describe_proposals(rights, [proposal])[0]


@action(Ability.APPROVE, Ability.RECALL)
def decide_proposals(actor: Actor, *, proposals: Sequence[str], decision: str) -> DecidedProposals:
    """Approve or reject several proposals as they stand: all of them or, if one is refused, none."""
    for proposal_id in sorted(set(proposals)):
        (approve_proposal if decision == "approve" else reject_proposal)(actor, id=proposal_id)
    return DecidedProposals(decided=len(set(proposals)))


def look_up_proposal(rights: Rights, proposal_id: str, kind: str = "proposal") -> Proposal | None:
    return (to_review(rights) | made_by(rights)).filter(id=require_id(proposal_id, kind)).first()


def find_pending(rights: Rights, proposal_id: str) -> Proposal:
    proposal = found(look_up_proposal(rights, proposal_id), "proposal")
    rights.require_editor(proposal.scope)
    require_pending(proposal)
    return proposal


def _check_rate(actor: Actor) -> None:
    lately = Proposal.objects.filter(proposer=actor.user_id, created_at__gt=timezone.now() - timedelta(hours=1))
    if lately.count() >= settings.ENGRAM_SUGGESTIONS_PER_HOUR:
        raise Throttled(f"At most {settings.ENGRAM_SUGGESTIONS_PER_HOUR} proposals an hour.")


def _choose_layer(layers: Sequence[Scope], kind: str | None) -> Scope:
    if kind == Layer.CREW:
        raise Forbidden("Crew notes are written by people, and cannot be proposed.", code="crew_note", field="layer")
    open_layers = {scope.kind: scope for scope in layers if scope.kind != Layer.CREW}
    if kind and kind not in open_layers:
        raise Invalid(f"Where you work, the layers are: {', '.join(open_layers)}.", field="layer")
    return open_layers[kind or next(default for default in _BY_DEFAULT if default in open_layers)]


def _quote(actor: Actor, place: Place, proposal: Proposal, text: str) -> Quotation:
    actor.require(Ability.RECALL)
    said = Exists(Message.objects.filter(source=OuterRef("pk"), text__contains=text))
    mined = Exists(Provenance.objects.filter(source=OuterRef("pk"), memory__text__contains=text))
    here = Q(project=place.project) & (Q(context=None) | Q(context=place.context))
    sources = own_sources(actor).filter(here, Q(text__contains=text) | Q(said) | Q(mined))
    source_id = sources.select_for_update(no_key=True).order_by("-id").values_list("id", flat=True).first()
    if source_id is None:
        raise Invalid("An excerpt must quote, word for word, something that you kept where you work.", field="excerpts")
    return Quotation(
        proposal=proposal, source_id=source_id, digest=look_up([source_id])[str(source_id)].digest, text=text
    )


def _wording(proposal: Proposal) -> Wording:
    return Wording(proposal.title, proposal.body, proposal.purpose)


def _current(rights: Rights, scopes: Sequence[Scope]) -> dict[tuple[UUID, str], Reading]:
    return {(reading.note.scope_id, wording.key): reading for reading, wording in in_use(rights, scopes)}


def describe_proposals(
    rights: Rights, proposals: Sequence[Proposal], *, as_reviewer: bool = True
) -> list[NoteProposal]:
    pending = [proposal for proposal in proposals if proposal.status == Proposal.Status.PENDING]
    people = user_names(user for proposal in proposals for user in (proposal.proposer_id, proposal.decider_id))
    excerpts, current = excerpts_of(pending), _current(rights, [proposal.scope for proposal in pending])
    learning = dict(Learning.objects.filter(proposal__in=proposals).values_list("proposal", "id"))
    replies = []
    for proposal in proposals:
        quoted = excerpts.get(proposal.id, [])
        reply = NoteProposal(
            id=proposal.id,
            status=Proposal.Status(proposal.status),
            scope=name_scope(proposal.scope),
            proposer=people[proposal.proposer_id],
            token_label=proposal.token_label,
            run=proposal.run_id,
            title=proposal.title,
            body=proposal.body,
            purpose=Purpose(proposal.purpose),
            excerpts=quoted or [],
            evidence_gone=quoted is None,
            likely_secret=holds_credential("\n".join([proposal.title, proposal.body, *(quoted or [])])),
            decided_by=people.get(proposal.decider_id),
            created_at=proposal.created_at,
            reviewable=rights.edits(proposal.scope),
        )
        if reply.reviewable and as_reviewer:
            reply.note, reply.learning = proposal.note_id, learning.get(proposal.id)
            if proposal.id in excerpts:
                _compare(reply, current.get((proposal.scope_id, _wording(proposal).key)))
        replies.append(reply)
    return replies


def _compare(reply: NoteProposal, current: Reading | None) -> None:
    reply.note, reply.revision = (current.note.id, current.number) if current else (None, 0)
    reply.diff = word_diff(current.wording.body if current and current.wording else "", reply.body)


def as_entries(rights: Rights, proposals: Sequence[Proposal]) -> list[Recap]:
    """Proposals as the inbox shows them: each an entry with one item."""
    return [
        Recap(
            id=shown.id,
            kind="proposal",
            status=inbox.Recap.Status.OPEN if shown.status == Proposal.Status.PENDING else inbox.Recap.Status.DECIDED,
            title=shown.title or "Note proposal",
            sender=shown.proposer,
            token_label=shown.token_label,
            to=rights.actor.name if shown.reviewable else "its reviewers",
            project=None,
            context=None,
            item_count=1,
            items=[
                Item(
                    id=shown.id,
                    action="proposal",
                    status=_AS_ITEM.get(shown.status, inbox.Item.Status.REJECTED),
                    note=shown.body,
                    evidence="\n\n".join(shown.excerpts),
                    section="",
                    likely_secret=shown.likely_secret,
                    diff=shown.diff,
                    detail=shown.model_dump(mode="json", exclude_unset=True),
                )
            ],
            created_at=shown.created_at,
        )
        for shown in (describe_proposals(rights, proposals) if proposals else [])
    ]

"""Learning candidates: a worker's proposal as draft instructions, released only after a review and an evaluation."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from django.db.models import QuerySet

from accounts.actor import Ability, Actor
from accounts.audit import audit
from accounts.errors import Conflict, Invalid, found
from accounts.ids import require_id
from actions.base import PAGE_SIZE, Page, Reply, action, newest_first
from actions.naming import user_names
from actions.notes.notes import require_revision
from actions.notes.proposals import find_pending
from actions.notes.showing import ScopeName, name_scope
from memories.erasure import forget_replies
from notes.models import Layer, Learning, Origin, Proposal, Purpose
from notes.proposals import require_evidence, settle, to_review
from notes.reading import read
from notes.rights import Rights
from notes.writing import Desk, clean, take_turn


class LearningCandidate(Reply):
    id: UUID
    worker: ScopeName
    proposal: UUID
    # None while a note that it is linked to is withheld.
    title: str | None
    instructions: str | None
    evaluation: str | None
    draft: int
    reviewed_by: str | None
    evaluated_by: str | None
    passed: bool | None
    released_as: UUID | None
    created_at: datetime


@action(Ability.APPROVE, Ability.RECALL)
def create_learning(actor: Actor, *, id: str) -> LearningCandidate:
    """Make a draft of a proposal for a worker's own layer. This approves nothing."""
    rights = take_turn(actor)
    proposal = find_pending(rights, id)
    if proposal.scope.kind != Layer.WORKER:
        raise Invalid("Only a proposal for a worker's own layer can become a learning candidate.", code="not_a_worker")
    require_evidence(proposal)
    words = {"title": proposal.title, "instructions": proposal.body}
    candidate = Learning.objects.get_or_create(proposal=proposal, defaults=words)[0]
    return _saved(rights, candidate, "learning.created")


@action(Ability.RECALL, writes=False)
def list_learning(actor: Actor, *, cursor: str | None = None, limit: int = PAGE_SIZE) -> Page[LearningCandidate]:
    """The learning candidates of the workers that you edit, newest first."""
    rights = Rights(actor)
    candidates, next_cursor = newest_first([_candidates(rights)], cursor, limit)
    return Page[LearningCandidate](results=_describe(rights, candidates), next=next_cursor)


@action(Ability.APPROVE, Ability.RECALL)
def review_learning(actor: Actor, *, id: str, draft: int, instructions: str | None = None) -> LearningCandidate:
    """Record your review of a draft. Changed instructions are a new draft, which needs its own evaluation."""
    rights, candidate = _open(actor, id, draft)
    edited = clean(candidate.title, instructions or candidate.instructions, Purpose.LESSON).body
    if edited != candidate.instructions:
        candidate.instructions, candidate.draft = edited, draft + 1
        candidate.passed, candidate.evaluator, candidate.evaluation = None, None, ""
    candidate.reviewer_id = actor.user_id
    return _saved(rights, candidate, "learning.reviewed")


@action(Ability.APPROVE, Ability.RECALL)
def evaluate_learning(actor: Actor, *, id: str, draft: int, passed: bool, evaluation: str) -> LearningCandidate:
    """Record how a draft did in your evaluation. The latest record counts."""
    rights, candidate = _open(actor, id, draft)
    candidate.passed, candidate.evaluation, candidate.evaluator_id = passed, evaluation, actor.user_id
    return _saved(rights, candidate, "learning.evaluated")


@action(Ability.APPROVE, Ability.RECALL)
def release_learning(actor: Actor, *, id: str, draft: int) -> LearningCandidate:
    """Make a reviewed draft that passed its evaluation a note of its worker."""
    rights, candidate = _open(actor, id, draft)
    if not (candidate.reviewer_id and candidate.passed):
        raise Conflict("A release needs a person's review and a passing evaluation of this draft.", code="not_ready")
    proposal, wording = candidate.proposal, clean(candidate.title, candidate.instructions, candidate.proposal.purpose)
    is_pending = proposal.status == Proposal.Status.PENDING
    if is_pending:
        require_evidence(proposal)
    candidate.note = Desk(rights, proposal.scope).put(wording, Origin.LEARNING)
    if is_pending:
        proposal.note = candidate.note
        settle(proposal, Proposal.Status.APPROVED, actor.user_id)
    return _saved(rights, candidate, "learning.released")


@action(Ability.APPROVE)
def discard_learning(actor: Actor, *, id: str) -> None:
    """Delete a candidate. A note that it was released as stays."""
    candidate = _find(take_turn(actor), id)
    audit(actor, "learning.discarded", candidate.id)
    forget_replies([candidate.id])
    candidate.delete()


def _candidates(rights: Rights) -> QuerySet[Learning]:
    return Learning.objects.filter(proposal__in=to_review(rights)).select_related("proposal__scope")


def _find(rights: Rights, candidate_id: str) -> Learning:
    return found(_candidates(rights).filter(id=require_id(candidate_id, "candidate")).first(), "candidate")


def _open(actor: Actor, candidate_id: str, draft: int) -> tuple[Rights, Learning]:
    rights = take_turn(actor)
    candidate = _find(rights, candidate_id)
    if candidate.note_id:
        raise Conflict("This candidate has been released. Edit its note.", code="released")
    if _withheld(rights, [candidate]):
        raise Conflict("The note that this candidate is linked to is withheld.", code="needs_review")
    require_revision(candidate.draft, draft)
    return rights, candidate


def _saved(rights: Rights, candidate: Learning, verb: str) -> LearningCandidate:
    candidate.save()
    audit(rights.actor, verb, candidate.id, draft=candidate.draft, passed=candidate.passed)
    return _describe(rights, [candidate])[0]


def _withheld(rights: Rights, candidates: Sequence[Learning]) -> set[UUID]:
    links = {c.id: {note for note in (c.note_id, c.proposal.note_id) if note} for c in candidates}
    notes = {reading.note.id for reading in read(rights, id__in=set().union(*links.values())) if reading.withheld}
    return {candidate_id for candidate_id, linked in links.items() if linked & notes}


def _describe(rights: Rights, candidates: Sequence[Learning]) -> list[LearningCandidate]:
    people = user_names(user for c in candidates for user in (c.reviewer_id, c.evaluator_id))
    withheld = _withheld(rights, candidates)
    return [
        LearningCandidate(
            id=candidate.id,
            worker=name_scope(candidate.proposal.scope),
            proposal=candidate.proposal_id,
            title=None if candidate.id in withheld else candidate.title,
            instructions=None if candidate.id in withheld else candidate.instructions,
            evaluation=None if candidate.id in withheld else candidate.evaluation,
            draft=candidate.draft,
            reviewed_by=people.get(candidate.reviewer_id),
            evaluated_by=people.get(candidate.evaluator_id),
            passed=candidate.passed,
            released_as=candidate.note_id,
            created_at=candidate.created_at,
        )
        for candidate in candidates
    ]

"""What a proposal discloses, and whether that still stands."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet

from accounts.errors import Conflict
from memories.erasure import forget_replies
from memories.models import Context, Provenance
from notes.evidence import look_up
from notes.models import Proposal, Quotation
from notes.rights import Rights, edited_by


def to_review(rights: Rights) -> QuerySet[Proposal]:
    proposals = Proposal.objects.select_related("scope")
    if not rights.in_person:
        return proposals.none()
    if rights.actor.is_admin:
        return proposals
    return proposals.filter(scope__workspace_id__in=edited_by(rights.actor.user_id).values("content_object"))


def made_by(rights: Rights) -> QuerySet[Proposal]:
    own, binding = Proposal.objects.select_related("scope").filter(proposer=rights.actor.user_id), rights.actor.binding
    if binding.context:
        return own.filter(run_id=binding.context)
    return own.filter(run_id__in=Context.objects.filter(project=binding.project).values("id")) if binding else own


def excerpts_of(proposals: Sequence[Proposal]) -> dict[UUID, list[str] | None]:
    """For each, the excerpts that it discloses, or None if its run or one of their sources has gone or changed."""
    quotations = list(Quotation.objects.filter(proposal__in=proposals).order_by("id"))
    present = look_up({quotation.source_id for quotation in quotations})
    standing = defaultdict(list)
    for quotation in quotations:
        if (now := present.get(str(quotation.source_id))) and now.digest == quotation.digest:
            standing[quotation.proposal_id].append(quotation.text)
    runs = {
        None,
        *Context.objects.filter(id__in=[p.run_id for p in proposals if p.run_id]).values_list("id", flat=True),
    }
    return {
        p.id: standing[p.id] if p.run_id in runs and len(standing[p.id]) == p.excerpt_count else None for p in proposals
    }


def require_pending(proposal: Proposal) -> None:
    if proposal.status != Proposal.Status.PENDING:
        raise Conflict(f"This proposal was already {proposal.status}.", code="already_decided")


def require_evidence(proposal: Proposal) -> None:
    if excerpts_of([proposal])[proposal.id] is None:
        raise Conflict("The run or the excerpts behind this proposal are gone. Reject it.", code="evidence_gone")


def settle(proposal: Proposal, status: Proposal.Status, decider_id: UUID) -> None:
    proposal.status, proposal.decider_id = status, decider_id
    proposal.title = proposal.body = ""
    proposal.save(update_fields=["status", "decider", "title", "body", "note"])
    proposal.quotations.all().delete()
    forget_replies([proposal.id])


def erase_quotations(serials: Sequence[int], **signal: Any) -> None:
    """An excerpt goes with the memory that it quotes, also where their source remains."""
    told = Provenance.objects.filter(memory__in=serials)
    near = Quotation.objects.filter(Exists(told.filter(source=OuterRef("source"))))
    for quotation in near:
        texts = told.filter(source=quotation.source_id).values_list("memory__text", flat=True)
        if any(text in quotation.text or quotation.text in text for text in texts):
            forget_replies([quotation.proposal_id])
            quotation.delete()

"""Reading the current organization's log. Each proof takes one query, for a logarithmic number of leaves."""

from collections.abc import Sequence
from uuid import UUID

from django.conf import settings

from accounts.sql import fetch
from trail import merkle, proofs
from trail.entries import entries_for, timestamp
from trail.keys import installation_did
from trail.models import Anchor, Checkpoint, Leaf
from trail.proofs import Unproven

_LATEST = "SELECT organization_id, size, root, at, signer, signature FROM trail_checkpoint ORDER BY size DESC LIMIT 1"
_HASHES = "SELECT position, hashes FROM trail_leaf WHERE position = ANY(%s::bigint[])"


def latest_checkpoint() -> proofs.Checkpoint | None:
    for log, size, root, at, signer, signature in fetch(_LATEST):
        return published(
            Checkpoint(organization_id=log, size=size, root=root, at=at, signer=signer, signature=signature)
        )
    return None


def checkpoint_at(size: int) -> proofs.Checkpoint | None:
    row = Checkpoint.objects.filter(size=size).first()
    return published(row) if row else None


def published(row: Checkpoint) -> proofs.Checkpoint:
    # Unvalidated, so that a damaged row is reported by `vouch_for` like any other forgery.
    return proofs.Checkpoint.model_construct(
        format="engram.checkpoint.1",
        log=row.organization_id,
        size=row.size,
        root=bytes(row.root).hex(),
        at=timestamp(row.at),
        signer=row.signer,
        signature=bytes(row.signature).hex(),
    )


def vouch_for(checkpoint: proofs.Checkpoint, root: bytes) -> None:
    """Raise `Unproven` unless this installation signed it, and for this root."""
    checkpoint.verify()
    if checkpoint.signer not in (installation_did(), *settings.ENGRAM_FORMER_SIGNERS):
        raise Unproven(
            f"The checkpoint at {checkpoint.size} was signed by {checkpoint.signer}, which is not this installation. "
            "If its secret key was changed, add that signer to ENGRAM_FORMER_SIGNERS."
        )
    if checkpoint.root != root.hex():
        raise Unproven(f"The log is not the one that was signed at {checkpoint.size} events.")


def frontier_at(size: int) -> merkle.Frontier:
    peaks = merkle.peaks_of(range(size))
    hashes = _stored(peaks)
    return merkle.Frontier(size, [hashes[peak] for peak in peaks])


def receipt_for(event_id: UUID) -> proofs.Receipt | None:
    """None until the event is sealed. The checkpoint is the first to cover it, or the first on a chain that does."""
    position = Leaf.objects.filter(event=event_id).values_list("position", flat=True).first()
    if position is None:
        return None
    anchor = Anchor.objects.filter(size__gt=position).exclude(block=None).order_by("size").first()
    row = Checkpoint.objects.filter(size__gte=anchor.size if anchor else position + 1).order_by("size").first()
    if row is None:
        raise Unproven("The checkpoint that sealed this event has been removed.")
    vouch_for(checkpoint := published(row), frontier_at(row.size).root)
    receipt = proofs.Receipt(
        event=entries_for([str(event_id)])[str(event_id)],
        position=position,
        path=_path(merkle.inclusion_nodes(position, row.size)),
        checkpoint=checkpoint,
        anchor=proofs.Anchor.model_validate(anchor, from_attributes=True) if anchor else None,
    )
    receipt.verify()
    return receipt


def consistency(since: int, checkpoint: proofs.Checkpoint) -> proofs.Consistency:
    path = _path(merkle.consistency_nodes(since, checkpoint.size))
    return proofs.Consistency(since=since, path=path, checkpoint=checkpoint)


def _path(nodes: Sequence[range]) -> list[str]:
    parts = [merkle.peaks_of(node) for node in nodes]
    hashes = _stored([peak for peaks in parts for peak in peaks])
    return [merkle.joined([hashes[peak] for peak in peaks]).hex() for peaks in parts]


def _stored(peaks: Sequence[merkle.Peak]) -> dict[merkle.Peak, bytes]:
    leaves = dict(fetch(_HASHES, [[peak.last for peak in peaks]]))
    hashes = {}
    for peak in peaks:
        start = peak.height * merkle.HASH_BYTES
        hashes[peak] = bytes(leaves.get(peak.last, b"")[start : start + merkle.HASH_BYTES])
        if len(hashes[peak]) < merkle.HASH_BYTES:
            raise Unproven(f"The log's entry {peak.last} has been removed or cut short.")
    return hashes

"""Adding revisions, within a note's and a layer's bounds."""

from collections.abc import Sequence
from uuid import UUID

from django.conf import settings
from django.db.models import Max, Q

from accounts.actor import Actor
from accounts.audit import audit, audit_each
from accounts.errors import Conflict, Forbidden, Invalid, NotFound
from accounts.ids import parse_id
from accounts.sql import take_turns
from memories.erasure import forget_replies
from notes.evidence import Evidence, Present, look_up
from notes.models import Layer, Learning, Note, Origin, PackVersion, Revision, Scope
from notes.reading import Reading, Wording, in_use
from notes.rights import Rights

MAX_EVIDENCE = 20


def take_turn(actor: Actor) -> Rights:
    """An organization's notes change one edit at a time. This lock comes before every other."""
    take_turns("notes", str(actor.organization_id))
    return Rights(actor)


def clean(title: str, body: str, purpose: str) -> Wording:
    title = " ".join(title.replace("\ufeff", "").split())
    body = body.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").strip("\n").rstrip()
    if not title:
        raise Invalid("A note needs a title.", field="title")
    if len(body) > settings.ENGRAM_NOTE_CHARACTERS:
        raise Invalid(
            f"A note has at most {settings.ENGRAM_NOTE_CHARACTERS:,} characters, and this has {len(body):,}. Split it.",
            code="note_too_long",
            field="body",
        )
    return Wording(title, body, purpose)


def give_row(scope: Scope) -> None:
    if scope.kind == Layer.ORGANIZATION:
        Scope.objects.bulk_create([scope], ignore_conflicts=True)


class Desk:
    """One layer, open for an editor who has taken their turn."""

    def __init__(self, rights: Rights, scope: Scope) -> None:
        rights.require_editor(scope)
        give_row(scope)
        self.actor, self.scope = rights.actor, scope
        used = in_use(rights, [scope])
        self.titled = {wording.key: reading for reading, wording in used}
        self._wordings = {reading.note.id: wording for reading, wording in used}

    def add(
        self, wording: Wording, origin: Origin, evidence: Sequence[Evidence] = (), pack: PackVersion | None = None
    ) -> Note:
        last = Note.objects.filter(scope=self.scope).aggregate(last=Max("order"))["last"] or 0
        return self.revise(Note(scope=self.scope, order=last + 1, pack=pack), wording, origin, evidence)

    def put(self, wording: Wording, origin: Origin, evidence: Sequence[Evidence] = ()) -> Note:
        """Add a note, or revise the one that has this title, which keeps its evidence."""
        if current := self.titled.get(wording.key):
            return self.revise(current.note, wording, origin, [*(item for item, _ in current.evidence), *evidence])
        return self.add(wording, origin, evidence)

    def revise(self, note: Note, wording: Wording, origin: Origin, evidence: Sequence[Evidence]) -> Note:
        evidence = list({item["id"]: item for item in evidence}.values())
        if len(evidence) > MAX_EVIDENCE:
            raise Invalid(f"A note has at most {MAX_EVIDENCE} pieces of evidence.", field="evidence")
        if not note.archived:
            self._make_room(note, wording)
        note.revision += 1
        note.save()
        Revision.objects.create(
            note=note,
            number=note.revision,
            title=wording.title,
            body=wording.body,
            purpose=wording.purpose,
            origin=origin,
            approver_id=None if origin == Origin.UNKNOWN else self.actor.user_id,
            evidence=evidence,
            pin=self.scope.identity,
        )
        audit(self.actor, "note.revised", note.id, revision=note.revision, origin=origin)
        return note

    def set_archived(self, reading: Reading, archived: bool) -> None:
        note = reading.note
        if archived:
            self._wordings.pop(note.id, None)
        elif reading.wording:
            self._make_room(note, reading.wording)
        note.archived = archived
        note.save(update_fields=["archived"])
        audit(self.actor, "note.archived" if archived else "note.restored", note.id)

    def _make_room(self, note: Note, wording: Wording) -> None:
        others = [other for note_id, other in self._wordings.items() if note_id != note.id]
        if wording.key in {other.key for other in others}:
            raise Conflict("This layer has a note with this title. Edit that one.", code="title_taken", field="title")
        most_notes, most_characters = settings.ENGRAM_LAYER_NOTES, settings.ENGRAM_LAYER_CHARACTERS
        if len(others) >= most_notes or wording.size + sum(other.size for other in others) > most_characters:
            raise Conflict(
                f"A layer holds at most {most_notes} notes and {most_characters:,} characters. Archive some.",
                code="layer_full",
            )
        self._wordings[note.id] = wording


def vouch(actor: Actor, scope: Scope, references: Sequence[str]) -> list[Evidence]:
    """These sources and completed runs, as they are now, if the editor can read them."""
    ids = [str(parse_id(reference) or "") for reference in references]
    present = look_up([known for known in ids if known])
    return [_vouch_for(actor, scope, known, present.get(known)) for known in ids]


def _vouch_for(actor: Actor, scope: Scope, known: str, now: Present | None) -> Evidence:
    if now is None or str(actor.user_id) not in now.readers:
        raise NotFound("evidence", "It is one of your sources, or a completed run that you can read.")
    if not now.serves(scope, actor.user_id) or (scope.kind == Layer.REPOSITORY and not now.is_ready):
        raise Invalid(
            "A repository's note takes as evidence only ready sources of a project with that remote.", field="evidence"
        )
    return Evidence(kind=now.kind, id=known, digest=now.digest, holder=str(actor.user_id))


def evidence_after(actor: Actor, reading: Reading, attach: Sequence[str], detach: Sequence[str]) -> list[Evidence]:
    """The evidence of the next revision. What has changed is taken as it is now, which is what a review is for."""
    scope, held = reading.note.scope, {item["id"]: (item, state) for item, state in reading.evidence}
    leaving = {str(parse_id(reference)) for reference in detach}
    if leaving - held.keys():
        raise NotFound("evidence")
    present = look_up(leaving)
    if not all(known in present and present[known].serves(scope, actor.user_id) for known in leaving):
        raise Forbidden("Evidence that you cannot read cannot be detached.", code="evidence_inaccessible")
    staying = [(item, state) for known, (item, state) in held.items() if known not in leaving]
    changed = [item["id"] for item, state in staying if state != "intact"]
    return [*(item for item, state in staying if state == "intact"), *vouch(actor, scope, [*changed, *attach])]


def erase(actor: Actor, note_ids: Sequence[UUID]) -> None:
    """Remove the notes' words wherever they were copied for learning. The audit trail keeps the tombstones."""
    copies = Learning.objects.filter(Q(note__in=note_ids) | Q(proposal__note__in=note_ids))
    forget_replies([*note_ids, *copies.values_list("id", flat=True), *copies.values_list("proposal", flat=True)])
    copies.delete()
    Note.objects.filter(id__in=note_ids).delete()
    audit_each(actor, "note.deleted", note_ids)

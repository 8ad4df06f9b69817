"""Writing, reading and retiring notes."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.conf import settings

from accounts.actor import Ability, Actor
from accounts.audit import audit
from accounts.errors import Conflict, Forbidden, Invalid, NotFound
from accounts.ids import parse_id, require_id
from actions.base import PAGE_SIZE, Page, Reply, action
from actions.notes.showing import ScopedNote, describe_note, describe_notes, find_note, in_pages
from memories.credentials import holds_credential
from notes.models import Layer, Note, Origin, Purpose
from notes.reading import Reading, Withheld, Wording, read
from notes.resolution import fit, resolve
from notes.rights import Rights, organization_scope
from notes.rule_files import read_rule_files
from notes.writing import Desk, clean, erase, evidence_after, take_turn, vouch
from recall.brief_page import blank_page

Reference = Mapping[str, Any]


class ImportedNotes(Reply):
    added: int
    revised: int
    unchanged: int
    likely_secrets: int
    # Of this layer's and the organization's notes, those that a brief of the default budget has no room for.
    over_budget: int


class ReviewedNotes(Reply):
    reviewed: int


@action(Ability.APPROVE)
def create_note(
    actor: Actor,
    *,
    title: str,
    body: str,
    scope: Reference | None = None,
    purpose: str = Purpose.PREFERENCE,
    evidence: Sequence[str] = (),
) -> ScopedNote:
    """Write a note, by default for the whole organization. It is in the next brief."""
    desk, rights = open_desk(actor, scope)
    note = desk.add(clean(title, body, purpose), Origin.WRITTEN, vouch(actor, desk.scope, evidence))
    return describe_note(rights, note.id)


@action(Ability.RECALL, writes=False)
def list_notes(
    actor: Actor,
    *,
    scope: Reference | None = None,
    archived: bool = False,
    cursor: str | None = None,
    limit: int = PAGE_SIZE,
) -> Page[ScopedNote]:
    """The notes of one scope, or all that you may read, by layer and order."""
    rights = Rights(actor)
    scopes = [rights.readable(scope.get("id"), scope.get("kind")).id] if scope else list(rights.scopes)
    readings = read(rights, scope__in=scopes, archived=archived)
    readings.sort(key=lambda reading: (Layer.values.index(reading.note.scope.kind), reading.note.scope_id))
    shown, next_cursor = in_pages(readings, cursor, limit)
    return Page[ScopedNote](results=describe_notes(rights, shown), next=next_cursor)


@action(Ability.RECALL, writes=False)
def get_note(actor: Actor, *, id: str) -> ScopedNote:
    """One note as it is now."""
    return describe_note(Rights(actor), id)


@action(Ability.RECALL, writes=False)
def note_history(actor: Actor, *, id: str, cursor: str | None = None, limit: int = PAGE_SIZE) -> Page[ScopedNote]:
    """A note's revisions, newest first."""
    rights = Rights(actor)
    if not (readings := read(rights, id=require_id(id, "note"), history=True)):
        raise NotFound("note")
    shown, next_cursor = in_pages(readings, cursor, limit)
    return Page[ScopedNote](results=describe_notes(rights, shown), next=next_cursor)


@action(Ability.APPROVE, Ability.RECALL)
def revise_note(
    actor: Actor,
    *,
    id: str,
    revision: int,
    title: str | None = None,
    body: str | None = None,
    purpose: str | None = None,
    evidence: Sequence[str] = (),
    detach: Sequence[str] = (),
    reviewed: bool = False,
) -> ScopedNote:
    """Approve new wording or evidence as the next revision.

    `reviewed` gives a withheld note its new review. What it leaves out stays as it was, unseen until it is approved.
    """
    rights = take_turn(actor)
    reading = find_note(rights, id, reviewing=True)
    desk, old = Desk(rights, reading.note.scope), _wording_of(reading)
    require_revision(reading.number, revision)
    if reading.withheld and not reviewed:
        raise Conflict("This note is withheld until a new review. Say `reviewed` to give it one.", code="needs_review")
    wording = clean(title or old.title, body or old.body, purpose or old.purpose)
    if wording != old or evidence or detach or reading.withheld or reading.origin == Origin.UNKNOWN:
        desk.revise(reading.note, wording, Origin.WRITTEN, evidence_after(actor, reading, evidence, detach))
    return describe_note(rights, id)


@action(Ability.APPROVE, Ability.RECALL)
def review_imported_notes(actor: Actor, *, notes: Sequence[str]) -> ReviewedNotes:
    """Approve imported notes as they stand. Each is named as `id@revision`, or by its id alone."""
    rights, reviewed = take_turn(actor), 0
    for note_id, _, revision in (reference.partition("@") for reference in notes):
        reading = find_note(rights, note_id)
        rights.require_editor(reading.note.scope)
        if reading.origin == Origin.UNKNOWN:
            revise_note(actor, id=note_id, revision=int(revision) if revision.isdecimal() else reading.number)
            reviewed += 1
    return ReviewedNotes(reviewed=reviewed)


@action(Ability.APPROVE, Ability.RECALL)
def archive_note(actor: Actor, *, id: str) -> ScopedNote:
    """Stop using a note. Its history stays."""
    return _set_archived(actor, id, True)


@action(Ability.APPROVE, Ability.RECALL)
def restore_note(actor: Actor, *, id: str) -> ScopedNote:
    """Use an archived note again. One that was withheld still is."""
    return _set_archived(actor, id, False)


@action(Ability.APPROVE, Ability.ERASE)
def delete_note(actor: Actor, *, id: str, title: str) -> None:
    """Erase a note with all its revisions, for good. It takes the exact title, as it is shown."""
    rights = take_turn(actor)
    reading = find_note(rights, id)
    rights.require_editor(reading.note.scope)
    if title != reading.title:
        raise Invalid("That is not this note's exact title.", code="wrong_title", field="title")
    erase(actor, [reading.note.id])


@action(Ability.APPROVE)
def reorder_notes(actor: Actor, *, id: str, notes: Sequence[str]) -> None:
    """Put these notes of a scope first, in this order. The others follow as they were."""
    scope = take_turn(actor).editable(id)
    rows = {note.id: note for note in Note.objects.filter(scope=scope).order_by("order", "id")}
    first = [parse_id(reference) for reference in notes]
    if not rows.keys() >= set(first):
        raise NotFound("note")
    for order, note_id in enumerate(filter(None, dict.fromkeys([*first, *rows])), start=1):
        rows[note_id].order = order
    Note.objects.bulk_update(rows.values(), ["order"])
    audit(actor, "notes.reordered", scope.id)


@action(Ability.APPROVE)
def import_notes(actor: Actor, *, files: Sequence[Reference], scope: Reference | None = None) -> ImportedNotes:
    """Read CLAUDE.md, AGENTS.md or Cursor's rules into notes, whose origin is unknown until they are reviewed."""
    return import_files(open_desk(actor, scope)[0], files)


def import_files(desk: Desk, files: Sequence[Reference]) -> ImportedNotes:
    wordings = read_rule_files((file["name"], file["text"]) for file in files)
    counts = ImportedNotes(added=0, revised=0, unchanged=0, likely_secrets=0, over_budget=0)
    for wording in wordings:
        current = desk.titled.get(wording.key)
        if current and current.wording and current.wording.body == wording.body:
            counts.unchanged += 1
            continue
        desk.put(wording, Origin.UNKNOWN)
        counts.revised += bool(current)
        counts.added += not current
        counts.likely_secrets += holds_credential(wording.body)
    page, layers = (
        blank_page(settings.ENGRAM_BRIEF_TOKENS),
        [organization_scope(desk.actor.organization_id), desk.scope],
    )
    fit(resolve(Rights(desk.actor), layers), page.afford)
    counts.over_budget = page.omitted
    return counts


def open_desk(actor: Actor, scope: Reference | None) -> tuple[Desk, Rights]:
    rights, reference = take_turn(actor), scope or {}
    return Desk(rights, rights.find(reference.get("id"), reference.get("kind"))), rights


def require_revision(current: int, seen: int) -> None:
    if current != seen:
        raise Conflict(
            f"Someone changed this meanwhile, and it is now at revision {current}. Reload, then make your change.",
            code="stale",
        )


def _wording_of(reading: Reading) -> Wording:
    if reading.wording:
        return reading.wording
    if reading.withheld == Withheld.EVIDENCE_LOST:
        why = "Its evidence is gone or out of reach, and cannot be detached. It can be archived or deleted."
    else:
        why = "Only an editor who can read its changed evidence can review it."
    raise Forbidden(f"This note is withheld. {why}", code="evidence_inaccessible")


def _set_archived(actor: Actor, note_id: str, archived: bool) -> ScopedNote:
    rights = take_turn(actor)
    reading = find_note(rights, note_id)
    Desk(rights, reading.note.scope).set_archived(reading, archived)
    return describe_note(rights, note_id)

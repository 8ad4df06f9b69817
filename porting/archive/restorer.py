"""Importing an archive, one member to a step."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any
from zipfile import ZipFile

from django.db import DataError, IntegrityError, transaction
from django.db.models import Model

from accounts.actor import Actor
from accounts.errors import Conflict, Invalid, Refusal
from memories.index.writing import add_to_index
from memories.models import Memory, Source
from porting.archive import layout, rows, settling
from porting.archive.contents import manifest_of, members_of, rows_in
from porting.archive.drafting import DRAFTERS, mark_considered, told_again
from porting.archive.landing import Deleted, Known, Landing, Skip
from porting.archive.models import Arrival
from porting.models import Import
from porting.records import Remark

NAME = "engram"
# The parts that the report counts, and its names for them.
_COUNTED = {name: name for name in ("projects", "contexts", "sources", "messages", "memories")}
_COUNTED |= {"versions": "files", "inbox": "inbox_entries", "notes": "scoped_notes", "vault": "vault_objects"}
_BAD_ROW = (Skip, Refusal, IntegrityError, DataError, OverflowError)


def recognize(archive: ZipFile) -> bool:
    return manifest_of(archive) is not None


def admit(actor: Actor, archive: ZipFile) -> None:
    actor.require_unbound()
    if (version := (manifest_of(archive) or {}).get("version")) != layout.VERSION:
        newer = isinstance(version, int) and version > layout.VERSION
        advice = "It is from a newer Engram: upgrade this one." if newer else "Export it again."
        raise Invalid(f"This Engram reads archives of version {layout.VERSION}. {advice}", field="file")
    # What it left half made would count as already here, and never get its messages or memories.
    unfinished = Import.objects.filter(source__owner=actor.user_id, cursor__has_key="member")
    if Arrival.objects.filter(run__in=unfinished.exclude(cursor__has_key="settled")).exists():
        raise Conflict("An earlier archive of yours is not finished. Wait for it, or undo it.", code="import_running")


def restore_step(run: Import, archive: ZipFile) -> bool:
    members, done = members_of(archive), int(run.cursor.get("member", 0))
    if not done and run.source.project_id:
        run.remark(Remark("left_out", "An archive brings its own projects, so the one that was named is not used."))
        # Deleting that project would otherwise erase this import, and with it all that the archive brought.
        Source.objects.filter(id=run.pk).update(project=None)
    if done < len(members):
        _restore_member(run, archive, members[done])
    else:
        _report_losses(run, manifest_of(archive) or {})
        settling.settle(run)
        run.cursor["settled"] = True
    run.cursor["member"] = run.source.passages_derived = done + 1
    run.source.passages = len(members) + 1
    return done < len(members)


def undo_step(run: Import) -> bool:
    return settling.undo_some(run)


def _restore_member(run: Import, archive: ZipFile, member: str) -> None:
    part = str(layout.part_of(member))
    found = list(rows_in(archive, member, rows.PARTS[part]))
    good = [row for row in found if isinstance(row, rows.Row)]
    remarks = [remark for remark in found if isinstance(remark, Remark)]
    seen = run.cursor.setdefault("seen", {})
    seen[part] = seen.get(part, 0) + len(good) + sum(remark.kind == "skipped" for remark in remarks)
    for remark in remarks:
        run.remark(remark)
    # One bad row costs only itself. What a row writes to the vault's stores cannot be rolled back with another's.
    if part == "vault" or _attempt(run, archive, member, good):
        for row in good:
            if error := _attempt(run, archive, member, [row]):
                reason = str(error) if isinstance(error, Skip | Refusal) else "The database does not take its values."
                run.remark(Remark("skipped", reason, member))


def _attempt(run: Import, archive: ZipFile, member: str, batch: Sequence[rows.Row]) -> Exception | None:
    part, landing = str(layout.part_of(member)), Landing(run, archive, member, batch, run.cursor.get("ordinal", 0))
    try:
        with transaction.atomic():
            outcomes = _land(landing, part)
    except _BAD_ROW as error:
        return error
    run.cursor["ordinal"] = landing.ordinal
    if part in _COUNTED:
        run.count(**{_COUNTED[part]: outcomes.pop("added", 0)})
    if part == "memories":
        run.count(**outcomes)
    for remark in landing.remarks:
        run.remark(remark)
    return None


def _land(landing: Landing, part: str) -> Counter[str]:
    outcomes: Counter[str] = Counter()
    drafts: list[Model] = []
    for row in landing.rows:
        try:
            if origin := getattr(row, "id", None):
                landing.require_new(part, origin)
            drafts += _foresee(landing, row) if landing.run.dry_run else DRAFTERS[part](landing, row)
            outcomes["added"] += 1
        except Known:
            outcomes["known"] += 1
            drafts += told_again(landing, row) if isinstance(row, rows.Memory) and not landing.run.dry_run else []
        except Deleted:
            outcomes["deleted"] += 1
    _save(landing, drafts)
    return outcomes


def _foresee(landing: Landing, row: rows.Row) -> list[Model]:
    """A dry run has none of the new rows to refer to, so it goes by what is here already."""
    if isinstance(row, rows.Memory) and row.text in landing.deleted_texts:
        raise Deleted
    if isinstance(row, rows.Message | rows.Version):
        landing.require_new("sources", row.source if isinstance(row, rows.Message) else row.artifact)
    return []


def _save(landing: Landing, drafts: Sequence[Model]) -> None:
    by_model: dict[type[Model], list[Any]] = defaultdict(list, {Memory: [], Source: []})
    for draft in drafts:
        by_model[type(draft)].append(draft)
    for model, new in by_model.items():
        model._default_manager.bulk_create(new, batch_size=layout.ROWS_PER_MEMBER)
    landing.save_arrivals()
    landing.run.adopt(by_model[Source])
    add_to_index(by_model[Memory])
    mark_considered(landing)


def _report_losses(run: Import, manifest: dict[str, Any]) -> None:
    counts, seen = manifest.get("counts"), run.cursor.get("seen", {})
    for part, listed in counts.items() if isinstance(counts, dict) else ():
        if part in rows.PARTS and isinstance(listed, int) and 0 < (missing := listed - seen.get(part, 0)) < 10**9:
            run.remark(Remark("skipped", "The archive lacks rows that its manifest counts.", part, missing))

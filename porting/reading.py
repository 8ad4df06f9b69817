"""From an upload to a file of records, one to a line, that later steps can take up at any offset.

This needs no database. `python -m porting.reading` runs it with limits, so that no upload can exhaust a worker.
"""

import os
import re
import resource
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import IO, Any

import orjson

from memories.artifacts.readers.document import Unreadable
from porting.fitting import fit
from porting.formats.choosing import UNKNOWN, format_of
from porting.formats.file import File, Refused
from porting.formats.skipping import each
from porting.records import Conversation, Record, Remark
from porting.repair import encodable
from porting.report import add_remark
from porting.unpacking import DAMAGE, Upload, is_nested

MAX_CPU_SECONDS = 1800
MAX_MEMORY = 2 * 2**30
TOO_HARD = "This is too complex to read in the time and memory allowed. Import it in parts."
_DAMAGED_MEMBER = "This file in the zip is damaged. Download the zip again."
_NOT_NOTES = "Files that were attached to a chat, or that a tool wrote. To keep one, import it by itself."
_LONGEST_PLACE = 300
_FILES_LOOKED_AT = 50
# ChatGPT's attachments and Claude Code's long tool outputs lie beside the chats, and would pass for the owner's notes.
_BESIDE_A_CHAT = re.compile(r"(?:^|/)(?:file-[0-9A-Za-z]{22,24}-|file_[0-9a-f]{32}|[0-9a-f-]{36}/tool-results/)")


@dataclass
class Summary:
    formats: list[str] = field(default_factory=list)
    # Notes and messages.
    records: int = 0
    remarks: list[dict[str, Any]] = field(default_factory=list)
    # Why the import has to end as failed, once its records are kept.
    damage: str = ""


def refuse_unknown(upload: Upload) -> None:
    """Raise `Unreadable` if no file of the upload is in a known format. What takes long to tell is left to a worker."""
    advice = ""
    for number, file in enumerate(upload.outer_files()):
        try:
            if format_of(file) or number >= _FILES_LOOKED_AT or (is_nested(file.name) and file.name != upload.name):
                return
        except Unreadable as near_miss:
            advice = advice or str(near_miss)
        except DAMAGE:
            advice = advice or _DAMAGED_MEMBER
        else:
            advice = advice or (_why_unknown(file) if file.name == upload.name else "")
    raise Unreadable(advice or UNKNOWN)


def _why_unknown(file: File) -> str:
    if file.head.strip() in ("[]", "{}"):
        return "This export holds nothing."
    if file.head.lstrip().startswith(("```", "//", "/*")):
        return f"This starts with a code fence or a comment, which JSON cannot have. {UNKNOWN}"
    return ""


def read_upload(upload: Upload, out: IO[bytes]) -> Summary:
    summary = Summary()
    try:
        for file in upload.files():
            is_beside = upload.archive and _BESIDE_A_CHAT.search(file.name)
            for record in [Remark("left_out", _NOT_NOTES)] if is_beside else _records(file, summary):
                if isinstance(record, Remark):
                    where = encodable(", ".join(filter(None, [file.name, record.where])))[-_LONGEST_PLACE:]
                    add_remark(summary.remarks, replace(record, reason=encodable(record.reason), where=where))
                else:
                    out.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))
                    summary.records += len(record.messages) if isinstance(record, Conversation) else 1
    except Refused as refusal:
        return Summary(summary.formats, damage=encodable(str(refusal)))
    skipped = next((line for line in summary.remarks if line["kind"] == "skipped"), None)
    if skipped and not summary.records and not summary.damage:
        summary.damage = f"Nothing could be imported. {skipped['where'][0]}: {skipped['reason']}"
    return summary if summary.formats or summary.damage else replace(summary, damage=UNKNOWN)


def _records(file: File, summary: Summary) -> Iterator[Record]:
    format = None
    try:
        if not (format := format_of(file)):
            yield Remark("left_out", "Files in no format that Engram imports.")
            return
        if format.NAME not in summary.formats:
            summary.formats.append(format.NAME)
        for record in format.read(file):
            yield from [record] if isinstance(record, Remark) else each([(record.where, record)], fit)
    except Refused as refusal:
        raise Refused(f"{file.name}: {refusal}") from None
    except (Unreadable, *DAMAGE) as cause:
        reason = str(cause) if isinstance(cause, Unreadable) else _DAMAGED_MEMBER
        yield Remark("skipped", reason)
        if format and not summary.damage:
            summary.damage = encodable(f"{file.name}: {reason} Whatever could be read was imported.")


def _read_standard_input(out: str, name: str, limit: str, date_order: str, scratch: str) -> None:
    os.nice(5)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (MAX_CPU_SECONDS, MAX_CPU_SECONDS + 5))
    if sys.platform == "linux":  # macOS refuses this limit.
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    with os.fdopen(int(out), "wb") as records:
        try:
            summary = read_upload(Upload(sys.stdin.buffer, name, int(limit), date_order, scratch), records)
        except MemoryError:
            summary = Summary(damage=TOO_HARD)
    sys.stdout.buffer.write(orjson.dumps(summary))


if __name__ == "__main__":
    _read_standard_input(*sys.argv[1:])

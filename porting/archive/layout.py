"""What an archive's members are called, and how large they may be."""

import re
from uuid import UUID

FORMAT = "engram-archive"
VERSION = 1
MANIFEST = "manifest.json"
# Rows come in small members, so that each is one step of an import, and none needs a seek in compressed bytes.
ROWS_PER_MEMBER = 250
BYTES_PER_MEMBER = 4 * 2**20
# A member ends with the row that passes BYTES_PER_MEMBER, and a row may hold the text of a whole document.
LARGEST_MEMBER = 64 * 2**20
LARGEST_FILE = 100 * 2**20

_ROWS_MEMBER = re.compile(r"([a-z]+)/(\d{6})\.jsonl")


def rows_member(part: str, number: int) -> str:
    return f"{part}/{number:06}.jsonl"


def part_of(member: str) -> str | None:
    match = _ROWS_MEMBER.fullmatch(member)
    return match[1] if match else None


def version_member(artifact: UUID, number: int) -> str:
    return f"files/{artifact}/{number}"


def vault_member(id: UUID) -> str:
    return f"files/vault/{id}"

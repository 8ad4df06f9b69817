"""Making text storable. A request with bad Unicode is refused, but nobody can mend an export by hand."""

import re
from typing import Any

from porting.records import Remark

_NOT_UTF8 = (
    "Bytes that are not UTF-8 were read as Windows-1252. If letters look wrong, undo and save the file as UTF-8."
)
_NOT_UNICODE = "NUL and control characters were removed, and broken characters replaced by \ufffd."
# Python spells a byte that it could not decode as a surrogate in this range.
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_SURROGATE = re.compile("[\ud800-\udfff]")
# With a terminal's colour codes, as in a pasted log.
_CONTROL = re.compile("\x1b\\[[0-9;]{0,30}m|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]")
_WINDOWS_1252 = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(0x80, 0x100)}


class Repairs:
    def __init__(self) -> None:
        self.reasons: set[str] = set()

    def text(self, text: str) -> str:
        if not text.isascii() and _STRAY_BYTE.search(text):
            self.reasons.add(_NOT_UTF8)
            text = text.translate(_WINDOWS_1252)
        mended = _CONTROL.sub("", text if text.isascii() else _SURROGATE.sub("\ufffd", text))
        if mended != text:
            self.reasons.add(_NOT_UNICODE)
        return mended

    def value(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self.text(name): self.value(inner) for name, inner in value.items()}
        if isinstance(value, list):
            return [self.value(inner) for inner in value]
        if isinstance(value, int) and abs(value) >= 2**63:
            return str(value)
        return self.text(value) if isinstance(value, str) else value

    def remarks(self, where: str = "") -> list[Remark]:
        return [Remark("repaired", reason, where) for reason in sorted(self.reasons)]


def repaired_text(text: str) -> tuple[str, list[Remark]]:
    repairs = Repairs()
    return repairs.text(text), repairs.remarks()


def encodable(text: str) -> str:
    return Repairs().text(text)

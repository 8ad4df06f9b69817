"""Editing another program's JSON or TOML file, and leaving the rest of it as it was."""

import json
import re
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from engram_site.core.errors import CoreError

_BOM = "\ufeff"


class Clash(Exception):
    """The file holds something that is not ours where ours would go."""


@dataclass(frozen=True)
class Edit:
    file: Path
    # Changes the parsed file in place.
    change: Callable[[Any], None]
    description: str

    def is_needed(self) -> bool:
        return self._result() is not None

    def apply(self) -> None:
        """The file is read again, as its program may have written to it while the user read the plan."""
        if (text := self._result()) is None:
            return
        try:
            if text.strip(f"{_BOM} \r\n") in ("", "{}") and not self.file.is_symlink():
                self.file.unlink()
            else:
                _replace(self.file.resolve(), text)
        except OSError as error:
            raise CoreError(f"Cannot write {self.file} ({error.strerror}).") from error

    def _result(self) -> str | None:
        try:
            original = self.file.read_bytes().decode() if self.file.exists() else ""
            text = original.removeprefix(_BOM).replace("\r\n", "\n")
            edited = (_edit_toml if self.file.suffix == ".toml" else _edit_json)(text, self.change)
        except (OSError, ValueError, Clash) as error:
            reason = f"{self.file} cannot be edited safely, and is left as it is: {error}"
            raise CoreError(f"{reason}\nThe change would {self.description}") from error
        if edited is None:
            return None
        return _BOM * original.startswith(_BOM) + (edited.replace("\n", "\r\n") if "\r\n" in original else edited)


def _edit_json(text: str, change: Callable[[Any], None]) -> str | None:
    before, document = (json.loads(text.strip() or "{}") for _ in range(2))
    if not isinstance(document, dict):
        raise Clash("it does not hold a JSON object.")
    change(document)
    if document == before:
        return None
    indent = re.search(r"^[ \t]+(?=\")", text, re.MULTILINE)
    ending = "\n" if text.endswith("\n") or not text else ""
    return json.dumps(document, indent=indent[0] if indent else 2, ensure_ascii=False) + ending


def _edit_toml(text: str, change: Callable[[Any], None]) -> str | None:
    import tomllib

    import tomlkit

    before, expected, document = tomllib.loads(text), tomllib.loads(text), tomlkit.parse(text)
    change(expected)
    if expected == before:
        return None
    change(document)
    edited = tomlkit.dumps(document).rstrip("\n") + "\n"
    if tomllib.loads(edited) != expected:
        raise Clash("its layout would not survive the change.")
    return edited


def _replace(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=file.parent) as folder:
        draft = Path(folder) / file.name
        draft.touch(mode=0o600)
        draft.write_bytes(text.encode(errors="backslashreplace"))
        if file.exists():
            shutil.copymode(file, draft)
        draft.replace(file)

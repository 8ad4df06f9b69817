"""Which git repository a folder is in. Hooks ask on every prompt, so this reads git's files and starts no process."""

from pathlib import Path
from typing import NamedTuple


class Repository(NamedTuple):
    # The top of this checkout, and of the main one. They differ in a linked worktree.
    top: Path
    main: Path

    @property
    def name(self) -> str:
        return self.main.name.removesuffix(".git") or self.main.parent.name

    def in_main(self, folder: Path) -> Path:
        return self.main / folder.relative_to(self.top)


def repository_around(folder: Path) -> Repository | None:
    for top in (folder, *folder.parents):
        marker = top / ".git"
        try:
            if (marker / "HEAD").exists():
                return Repository(top, top)
            if marker.is_file():
                return Repository(top, _main_checkout(marker) or top)
        except PermissionError:
            continue
    return None


def _main_checkout(marker: Path) -> Path | None:
    """None for a submodule, which has such a marker too and is a repository of its own."""
    private = marker.parent / _line(marker).removeprefix("gitdir:").strip()
    try:
        shared = (private / _line(private / "commondir")).resolve()
    except (OSError, ValueError):
        return None
    return shared.parent if shared.name == ".git" else shared


def _line(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="surrogateescape").strip()

"""A user whose verbs are timed: what those verbs need, and putting the store back afterwards."""

import json
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import cycle
from pathlib import Path
from typing import Any

from benchmarks.client import POLL_SECONDS, STALL_SECONDS, Client, Json
from benchmarks.core import Core
from benchmarks.stage import Stage

# Lists of what the verbs leave behind, each with the request that removes one, in an order that works.
LEFT_BEHIND = {
    "inbox": "POST recaps/{id}/reject",
    "handoffs": "DELETE handoffs/{id}",
    "tasks": "POST tasks/{id}/close",
    "imports": "POST imports/{id}/undo",
    "vault": "POST vault/{cid}/purge",
    "artifacts": "DELETE artifacts/{id}",
    "agents": "DELETE agents/{id}",
    "contexts": "DELETE contexts/{id}",
    "projects": "DELETE projects/{id}",
    "sources": "DELETE sources/{id}",
    "tokens": "DELETE tokens/{id}",
}


class Scene(Stage):
    def __init__(self, core: Core, user: Client, notes: Iterator[str], questions: Sequence[str], folder: Path) -> None:
        super().__init__(core.url, user, notes)
        self.core, self.folder, self._questions = core, folder, cycle(questions)
        self._task_token = ""
        admin = f"admin-{self.name()}"
        core.ask("user", "add", admin, "--org", core.organization, "--admin")
        self._admin = self.client(self.approving_token(admin))
        self._workspace = self._admin.post("scopes", kind="workspace", name=self.name())
        self._admin.post(f"scopes/{self._workspace['id']}/roles", name=user.name, role="editor")
        for only_read in ("article", "stored", "full_project", "approving_token"):
            setattr(self, only_read, cache(getattr(self, only_read)))

    def approving_token(self, name: str = "") -> Any:
        return self.core.ask("token", "add", name or self.user.name, "--org", self.core.organization, "--approve")[
            "token"
        ]

    def question(self) -> str:
        return next(self._questions)

    def grantee(self) -> str:
        return self.helper

    def workspace(self) -> Any:
        return self._workspace["id"]

    def batch(self) -> list[Json]:
        return [{"note": self.text()} for _ in range(20)]

    def full_project(self) -> Any:
        project = self.project()
        self.post("remember/batch", items=self.batch(), project=project)
        return project

    def task(self) -> Any:
        task = self.post("tasks", name=self.name())
        self._task_token = task["token"]
        return task["id"]

    def task_token(self) -> str:
        """Of the latest task."""
        return self._task_token

    def path(self) -> str:
        return self._saved(*self.file())

    def transcript(self) -> str:
        messages = [{"speaker": "Ana", "text": self.text()} for _ in range(10)]
        return self._saved(f"{self.name()}.json", json.dumps(messages).encode())

    def wait_for_worker(self) -> None:
        """So that what one call queued does not slow the next."""
        deadline = time.monotonic() + STALL_SECONDS
        while self.user.get("sources?status=pending&limit=1")["results"] and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)

    def memory_count(self) -> int:
        return int(self.user.get("export/summary")["memories"])

    @contextmanager
    def restored(self) -> Iterator[None]:
        """Remove afterwards what was made in the block. Ids sort by age."""
        first = self.project()
        try:
            yield
        finally:
            self.wait_for_worker()
            for proposal in self._admin.get("proposals?limit=200")["results"]:
                self._admin.post(f"proposals/{proposal['id']}/reject")
            self._admin.call("DELETE", f"scopes/{self._workspace['id']}", {"name": self._workspace["name"]})
            for listing, removal in LEFT_BEHIND.items():
                for made in [made for made in self.every(listing) if made.get("id", first) >= first]:
                    self.send(*removal.format_map(made).split())
                self.wait_for_worker()
            self.send("DELETE", f"agents/{self.helper}")

    def _saved(self, name: str, content: bytes) -> str:
        (self.folder / name).write_bytes(content)
        return str(self.folder / name)

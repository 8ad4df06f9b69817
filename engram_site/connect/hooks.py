"""Claude Code's hooks. They always exit with 0, and soon: another status shows an error or drops the prompt."""

import json
import os
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from engram_client import Engram, EngramError, NotFound, Unreachable

from engram_site.connect.credentials import tool_connection
from engram_site.connect.injection import brief_lines, recalled_lines, wrapped
from engram_site.connect.places import Unregistered, current_folder, named_project, working_project
from engram_site.connect.text import one_line
from engram_site.core.errors import CoreError
from engram_site.core.home import Home

# A question is seldom longer, and a pasted log should not make the user wait.
QUERY_CHARACTERS = 2000
OBSERVED_CHARACTERS = 100_000
HITS = 5
_SLASH_COMMAND = re.compile(r"/[\w:-]+(\s|$)")


class Hook:
    """One run: the event that came in, and what goes back to the model and to the user."""

    def __init__(self, event: dict[str, Any]) -> None:
        self.event = event
        self.session = re.sub(r"[^\w-]", "", str(event.get("session_id") or ""))[:100]
        self.for_model: list[str] = []
        self.for_user: list[str] = []

    def start(self, engram: Engram) -> None:
        self._brief(self._placed(engram)[0])

    def prompt(self, engram: Engram) -> None:
        prompt = str(self.event.get("prompt") or "").replace("\x00", "").encode(errors="replace").decode().strip()
        if not prompt or _SLASH_COMMAND.match(prompt):
            return
        there, may_write = self._placed(engram)
        if self.flag("brief-due").exists():
            self._brief(there)
        # With no context, since the session's working memory holds only prompts that the model has already seen.
        self.for_model += recalled_lines(there.recall(prompt[:QUERY_CHARACTERS], limit=HITS))
        if may_write and self.session:
            text = prompt[:OBSERVED_CHARACTERS]
            there.observe([{"id": os.urandom(8).hex(), "role": "user", "text": text}], context=self.context)

    def end(self, engram: Engram) -> None:
        for name in ("brief-due", "told-unregistered"):
            self.flag(name).unlink(missing_ok=True)
        # The context stays open, as the session may be resumed. The server finishes whether or not we wait.
        with suppress(Unregistered, NotFound, Unreachable):
            engram.reflect(context=self.context, project=self._project(engram))

    @property
    def context(self) -> str:
        return f"claude-code-{self.session}"

    def _brief(self, there: Engram) -> None:
        self.for_model += brief_lines(there.brief())
        self.flag("brief-due").unlink(missing_ok=True)

    def _placed(self, engram: Engram) -> tuple[Engram, bool]:
        try:
            return engram.using(project=self._project(engram)), True
        except Unregistered as refusal:
            if self.raise_flag("told-unregistered"):
                self.for_user.append(f"Engram is not recording this session. {refusal.advice}")
            # Other projects' rules are not this repository's.
            return engram.using(project="home"), False

    def _project(self, engram: Engram) -> str | None:
        folder = Path(self.event.get("cwd") or current_folder())
        named = os.environ.get("ENGRAM_PROJECT")
        return named_project(engram, named, folder) if named else working_project(engram, folder, writing=True)

    def flag(self, name: str) -> Path:
        return Home.current().path / "sessions" / f"{self.session}.{name}"

    def raise_flag(self, name: str) -> bool:
        """Whether it was down."""
        was_down = not self.flag(name).exists()
        with suppress(OSError):
            for folder in (Home.current().path, self.flag(name).parent):
                folder.mkdir(mode=0o700, exist_ok=True)
            self.flag(name).touch()
        return was_down


# Each event's work, and how many seconds one of its requests may take.
EVENTS: dict[str, tuple[Callable[[Hook, Engram], None], float]] = {
    "SessionStart": (Hook.start, 3),
    "UserPromptSubmit": (Hook.prompt, 1.5),
    "SessionEnd": (Hook.end, 0.3),
}


def main(arguments: Sequence[str]) -> None:
    """`engram hook EVENT [--tool NAME]`, parsed by hand because a usage error must not exit with 2."""
    tool = arguments[2] if len(arguments) == 3 and arguments[1] == "--tool" else None
    try:
        if len(arguments) != (3 if tool else 1):
            raise CoreError("Expected `engram hook EVENT [--tool NAME]`.")
        output = respond(arguments[0], _read_event(), tool)
    except Exception as error:
        reason = str(error) if isinstance(error, CoreError) else type(error).__name__
        output = {"systemMessage": one_line(f"Engram's hook failed. {reason}")}
    if output:
        print(json.dumps(output))


def _read_event() -> dict[str, Any]:
    with suppress(ValueError):
        if not sys.stdin.isatty() and isinstance(event := json.loads(sys.stdin.buffer.read()), dict):
            return event
    raise CoreError("Expected the event as a JSON object on standard input.")


def respond(spelling: str, event: dict[str, Any], tool: str | None) -> dict[str, Any]:
    name = next((name for name in EVENTS if name.lower() == re.sub("[-_]", "", spelling.lower())), None)
    if name is None:
        # A real event with nothing to do, such as Stop: an assistant's replies are never kept.
        if str(event.get("hook_event_name", "")).lower() == re.sub("[-_]", "", spelling.lower()):
            return {}
        raise CoreError(f"The events are {', '.join(EVENTS)}.")
    hook = Hook(event)
    if trouble := _run(hook, name, tool):
        hook.for_user.append(f"Memory is unavailable. {trouble}")
        if name == "SessionStart":
            # The editor starts the bridge, and so the core, at the same moment. The first prompt makes up for it.
            hook.raise_flag("brief-due")
    output: dict[str, Any] = {"systemMessage": one_line(" ".join(hook.for_user))} if hook.for_user else {}
    if hook.for_model:
        output["hookSpecificOutput"] = {"hookEventName": name, "additionalContext": wrapped(hook.for_model)}
    return output


def _run(hook: Hook, name: str, tool: str | None) -> str:
    """What went wrong, or ""."""
    work, timeout = EVENTS[name]
    try:
        connection = tool_connection(tool)
        with connection.client(timeout=timeout, retries=0) as engram:
            work(hook, engram)
    except EngramError as error:
        return connection.explain(error)
    except CoreError as error:
        return str(error)
    return ""

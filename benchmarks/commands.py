"""Time the client commands and the hooks as whole processes."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.client import Client
from benchmarks.core import ENGRAM, Core, chosen_core
from benchmarks.datasets import Notes, load_notes
from benchmarks.options import parser_for, positive
from benchmarks.report import Measure, Report, Table
from benchmarks.timing import Timed, interleaved, percentile, timed

PROJECT = "benchmark"
RECALL, PROMPT, END = "engram recall", "Prompt hook", "Session-end hook"

Times = dict[str, list[Timed[object]]]


def time_processes(core: Core, user: Client, folder: Path, questions: list[str]) -> Times:
    environment = {**core.environment, "ENGRAM_URL": core.url, "ENGRAM_TOKEN": user.token}

    def run(*command: str | Path, typed: str = "") -> bytes:
        return subprocess.check_output(command, input=typed.encode(), env=environment, cwd=folder)

    def hook(event: str, prompt: str) -> None:
        sent = json.dumps({"session_id": "benchmark", "cwd": str(folder), "prompt": prompt})
        if b"systemMessage" in (output := run(ENGRAM, "hook", event, typed=sent)):
            raise RuntimeError(f"The {event} hook did not do its work: {output!r}")

    commands: dict[str, Callable[[str], object]] = {
        "Python doing nothing": lambda question: run(sys.executable, "-c", ""),
        RECALL: lambda question: run(ENGRAM, "recall", question),
        "Session-start hook": lambda question: hook("SessionStart", question),
        PROMPT: lambda question: hook("UserPromptSubmit", question),
        END: lambda question: hook("SessionEnd", question),
    }
    interleaved(commands, questions[:1])
    return interleaved({name: timed(command) for name, command in commands.items()}, questions, block=1)


def measure(core: Core, notes: Notes, runs: int) -> Report:
    user, questions = core.add_user("engineer"), [question.text for question in notes.questions]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        user.post("projects", name=PROJECT, folder=str(folder))
        user.remember_all(list(notes.facts.values()), project=PROJECT)
        times = time_processes(core, user, folder, questions[:runs])
    median = {name: percentile(50, calls) for name, calls in times.items()}
    measures = [
        Measure("engram recall, p50 ms", median[RECALL], at_most=250),
        Measure("Prompt hook, p50 ms", median[PROMPT], at_most=150),
        Measure("Session-end hook, slowest ms", percentile(100, times[END]), at_most=1000),
    ]
    rows = [(name, median[name], percentile(95, calls)) for name, calls in times.items()]
    return Report("Commands", measures, [Table(("Call", "p50 ms", "p95 ms"), rows)])


def main() -> None:
    parser = parser_for(__doc__, "notes")
    parser.add_argument("--runs", type=positive, default=30, help="how often to run each command")
    options = parser.parse_args()
    with chosen_core() as core:
        measure(core, load_notes(options.notes), options.runs).publish(options.json)


if __name__ == "__main__":
    main()

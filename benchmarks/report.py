"""A benchmark's figures against their targets, as Markdown and as JSON."""

import json
import os
import platform
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

Cell = str | int | float

LOG_TAIL = 2000


@dataclass(frozen=True)
class Measure:
    name: str
    value: float
    at_least: float | None = None
    at_most: float | None = None

    @property
    def target(self) -> str:
        bounds = {"at least": self.at_least, "at most": self.at_most}
        return ", ".join(f"{words} {bound:g}" for words, bound in bounds.items() if bound is not None)

    @property
    def verdict(self) -> str:
        if not self.target:
            return ""
        high_enough = self.at_least is None or self.value >= self.at_least
        low_enough = self.at_most is None or self.value <= self.at_most
        return "met" if high_enough and low_enough else "MISSED"


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def markdown(self) -> str:
        lines = [self.columns, ["---"] * len(self.columns), *self.rows]
        return "\n".join(f"| {' | '.join(map(_written, line))} |" for line in lines)


def _machine() -> str:
    return f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}"


@dataclass(frozen=True)
class Report:
    title: str
    measures: Sequence[Measure]
    details: Sequence[Table] = ()
    machine: str = field(default_factory=_machine)

    def publish(self, json_path: Path | None) -> None:
        rows = [(measure.name, measure.value, measure.target, measure.verdict) for measure in self.measures]
        tables = [*self.details, Table(("Measure", "Result", "Target", "Verdict"), rows)]
        print(f"## {self.title}", self.machine, *(table.markdown() for table in tables), sep="\n\n")
        if json_path:
            measures = [{**asdict(measure), "verdict": measure.verdict} for measure in self.measures]
            json_path.write_text(json.dumps({**asdict(self), "measures": measures}, indent=2) + "\n")


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def show_end_of(log: Path) -> None:
    progress(f"The end of {log}:\n{log.read_text(errors='replace')[-LOG_TAIL:]}")


def _written(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, int) or cell >= 100:
        return f"{cell:,.0f}"
    return f"{cell:.3f}" if cell < 2 else f"{cell:.1f}"

"""What the trail adds to `remember`, sealing included, and how sealing scales.

The web application and the sealing run in this process, on a throw-away core's database, so that no worker seals first.
"""

import time
from collections.abc import Callable, Sequence
from itertools import count, cycle
from statistics import fmean, median
from unittest.mock import patch

import psutil

from accounts.secrets import organization_of
from benchmarks.core import temporary_core
from benchmarks.datasets import load_notes
from benchmarks.inside import database_of, table_sizes
from benchmarks.options import parser_for, positive
from benchmarks.report import Measure, Report, Table, progress
from benchmarks.timing import WARM_UP, interleaved, timed
from engram_site.core import postgres
from engram_site.core.home import Home

# Writes between two runs of the task, which is about three a second.
SEALED_TOGETHER = 100
PARTS = 5
WRITTEN_TOGETHER = 10_000


def cost_to_remember(token: str, facts: Sequence[str], notes: int) -> list[Measure]:
    from django.test import Client

    from accounts import audit
    from trail.tasks import seal

    client = Client(SERVER_NAME="localhost", headers={"Authorization": f"Bearer {token}"})
    texts = (f"{fact} (note {number})" for number, fact in zip(count(), cycle(facts)))

    def remember(text: str) -> None:
        if client.post("/api/v1/remember", {"note": text}, "application/json").status_code != 201:
            raise RuntimeError("A note was not kept")

    def writing_with(statement: str) -> Callable[[int], float]:
        def write(turn: int) -> float:
            with patch.object(audit, "_APPEND", statement):
                return timed(remember)(next(texts)).ms

        return write

    row_alone = audit._APPEND.replace("INSERT INTO accounts_unsealed (organization_id, event) ", "")
    assert row_alone != audit._APPEND
    contenders = {"with": writing_with(audit._APPEND), "without": writing_with(row_alone)}
    sealing = timed(lambda _: seal())
    interleaved(contenders, range(WARM_UP))
    seal()
    times: dict[str, list[float]] = {name: [] for name in contenders}
    runs, lone_runs = [], []
    for _ in range(max(notes // SEALED_TOGETHER, 1)):
        for name, taken in interleaved(contenders, range(SEALED_TOGETHER), block=1).items():
            times[name] += taken
        runs.append(sealing(None).ms)
        remember(next(texts))
        lone_runs.append(sealing(None).ms)
    without = median(times["without"])
    queueing = median(a - b for a, b in zip(times["with"], times["without"], strict=True))
    share = median(runs) / SEALED_TOGETHER
    return [
        Measure("remember without the trail, p50 ms", without),
        Measure("Queueing its event, median of paired differences, ms", queueing),
        Measure(f"Sealing its event among {SEALED_TOGETHER}, ms", share),
        Measure("A run of the task that seals one event, ms", median(lone_runs)),
        Measure("Added to remember, sealing included, %", 100 * (queueing + share) / without, at_most=5),
    ]


def at_scale(rows: int) -> tuple[list[Measure], Table]:
    from accounts.actor import Actor
    from accounts.audit import audit_each
    from accounts.ids import new_id
    from accounts.models import User
    from accounts.sql import fetch
    from accounts.tenancy import tenant
    from actions import operator
    from actions.trail import check_trail, get_receipt
    from trail import sealing
    from trail.models import Leaf

    organization_id = organization_of(operator.add_person("auditor", "large", True).token)
    with tenant(organization_id):
        actor = Actor.of(User.objects.get())
    for start in range(0, rows, WRITTEN_TOGETHER):
        with tenant(organization_id):
            audit_each(actor, "source.kept", [new_id() for _ in range(min(WRITTEN_TOGETHER, rows - start))])
    before, batches, more = table_sizes(), [], True
    while more:
        with tenant(organization_id):
            [(backend,)] = fetch("SELECT pg_backend_pid()")
            started = _cpu_seconds(backend)
            more = sealing.seal_batch()
            batches.append((_cpu_seconds(backend) - started, psutil.Process().memory_info().rss / 2**20))
    progress(f"Sealed {rows:,} rows")
    size = max((len(batches) - 1) // PARTS, 1)
    parts = [batches[start : start + size] for start in range(0, size * PARTS, size) if start < len(batches)]
    table = [
        (n, fmean(b[0] for b in part) * 1e6 / sealing.BATCH, max(b[1] for b in part)) for n, part in enumerate(parts, 1)
    ]
    with tenant(organization_id):
        events = list(Leaf.objects.filter(position__in=range(1, rows, rows // 50 or 1)).values_list("event", flat=True))
    receipts = [timed(lambda event: get_receipt(actor, id=str(event)))(event).ms for event in events]
    started, start = time.perf_counter(), 0
    while (checked := check_trail(actor, start=start)).next and not checked.faults:
        start = checked.next
    if checked.faults or checked.waiting:
        raise RuntimeError(f"The log is not sound: {checked}")
    grown = sum(after - before[name] for name, after in table_sizes().items() if name.startswith("trail_"))
    measures = [
        Measure(f"Sealing {rows:,} rows, CPU seconds", sum(seconds for seconds, _ in batches)),
        Measure("CPU of the last fifth over the first", table[-1][1] / table[0][1], at_most=1.3),
        Measure("The log's bytes for each event", grown / rows),
        Measure("A receipt, p50 ms", median(receipts)),
        Measure("Checking the whole log, seconds", time.perf_counter() - started),
    ]
    return measures, Table(("Fifth of the rows", "CPU µs for each", "Resident MB"), table)


def _cpu_seconds(backend: int) -> float:
    return time.process_time() + sum(psutil.Process(backend).cpu_times()[:2])


def main() -> None:
    parser = parser_for(__doc__, "notes")
    parser.add_argument("--writes", type=positive, default=1000, help="how many notes to keep each way")
    parser.add_argument("--rows", type=positive, default=1_000_000, help="how many audit rows the large log has")
    options = parser.parse_args()
    facts = list(load_notes(options.notes).facts.values())
    with temporary_core() as core:
        token = core.add_user("writer").token
        core.run("stop")
        with postgres.running(Home(core.home)), database_of(core):
            added = cost_to_remember(token, facts, options.writes)
            scale, table = at_scale(options.rows)
    Report("The audit trail", [*added, *scale], [table]).publish(options.json)


if __name__ == "__main__":
    main()

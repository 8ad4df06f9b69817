"""What the trail adds to `remember`, sealing included, and how sealing scales.

The web application and the sealing run in this process, on a throw-away core's database, so that no worker seals first.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from statistics import fmean
from typing import TYPE_CHECKING
from unittest.mock import patch

import psutil

from benchmarks.core import temporary_core
from benchmarks.datasets import load_locomo
from benchmarks.filler import Filler
from benchmarks.inside import database_of, table_sizes
from benchmarks.options import parser_for, positive
from benchmarks.report import Measure, Report, Table, progress
from benchmarks.timing import WARM_UP, interleaved
from engram_site.core import postgres
from engram_site.core.home import Home

if TYPE_CHECKING:
    from accounts.actor import Actor

# Writes between two runs of the task, which is about three a second.
SEALED_TOGETHER = 100
ROUNDS = 60
PARTS = 5
WRITTEN_TOGETHER = 10_000


class Clock:
    """The CPU time of this process and of the whole database server, which a busy machine does not stretch."""

    def __init__(self) -> None:
        from accounts.sql import fetch

        [(backend,)] = fetch("SELECT pg_backend_pid()")
        self._server = psutil.Process(psutil.Process(backend).ppid())

    def ms_for(self, work: Callable[[], object]) -> float:
        server, own = self._server_seconds(), time.process_time()
        work()
        return 1000 * (time.process_time() - own + self._server_seconds() - server)

    def _server_seconds(self) -> float:
        seconds = sum(self._server.cpu_times()[:4])  # With that of the processes that have ended.
        for process in self._server.children():
            with suppress(psutil.NoSuchProcess):
                seconds += sum(process.cpu_times()[:2])
        return seconds


def cost_to_remember(token: str, notes: Iterator[str], count: int) -> list[Measure]:
    from accounts.models import AuditEvent
    from accounts.tokens import authenticated

    clock = Clock()
    _remember(token, islice(notes, WARM_UP))
    with authenticated(token) as actor:
        before = AuditEvent.objects.count()
    remembering = clock.ms_for(lambda: _remember(token, islice(notes, count))) / count
    with authenticated(token):
        events = (AuditEvent.objects.count() - before) / count
    added = _added_to_an_event(clock, actor)
    return [
        Measure("A remember, CPU ms", remembering),
        Measure("Its events", events),
        Measure(f"Queueing an event and sealing it among {SEALED_TOGETHER}, CPU ms", added),
        Measure("Added to remember, sealing included, %", 100 * events * added / remembering, at_most=5),
        Measure("Writing and sealing one event alone, CPU ms", clock.ms_for(lambda: _one_by_one(actor)) / ROUNDS),
    ]


def _remember(token: str, notes: Iterable[str]) -> None:
    from django.test import Client

    client = Client(SERVER_NAME="localhost", headers={"Authorization": f"Bearer {token}"})
    for note in notes:
        if client.post("/api/v1/remember", {"note": note}, "application/json").status_code != 201:
            raise RuntimeError("A note was not kept")


def _added_to_an_event(clock: Clock, actor: "Actor") -> float:
    """Events that are queued and sealed take turns with bare audit rows. In a whole write the gap is lost in noise."""
    from accounts import audit
    from trail.tasks import seal

    row_alone = audit._APPEND.replace("INSERT INTO accounts_unsealed (organization_id, event) ", "")
    assert row_alone != audit._APPEND

    def with_trail() -> None:
        _write_events(actor, SEALED_TOGETHER)
        seal()

    def without() -> None:
        with patch.object(audit, "_APPEND", row_alone):
            _write_events(actor, SEALED_TOGETHER)

    seal()
    times = interleaved(
        {"with": lambda _: clock.ms_for(with_trail), "without": lambda _: clock.ms_for(without)}, range(ROUNDS), 1
    )
    return (fmean(times["with"]) - fmean(times["without"])) / SEALED_TOGETHER


def _one_by_one(actor: "Actor") -> None:
    from trail.tasks import seal

    for _ in range(ROUNDS):
        _write_events(actor, 1)
        seal()


def _write_events(actor: "Actor", count: int) -> None:
    from accounts.audit import audit
    from accounts.ids import new_id
    from accounts.tenancy import tenant

    for _ in range(count):
        with tenant(actor.organization_id):
            audit(actor, "source.kept", new_id())


def _large_log(rows: int) -> "Actor":
    """The admin of a new organization, who has this many events that wait."""
    from accounts.audit import audit_each
    from accounts.ids import new_id
    from accounts.tokens import authenticated
    from actions import operator

    token = operator.add_person("auditor", "large", True).token
    for start in range(0, rows, WRITTEN_TOGETHER):
        with authenticated(token) as actor:
            audit_each(actor, "source.kept", [new_id() for _ in range(min(WRITTEN_TOGETHER, rows - start))])
    return actor


def _seal_in_parts(clock: Clock, actor: "Actor", rows: int) -> list[tuple[int, float, float]]:
    from accounts.tenancy import tenant
    from trail import sealing

    batches = max(rows // sealing.BATCH // PARTS, 1)

    def seal_part() -> None:
        for _ in range(batches):
            with tenant(actor.organization_id):
                sealing.seal_batch()

    return [
        (part, 1000 * clock.ms_for(seal_part) / (batches * sealing.BATCH), psutil.Process().memory_info().rss / 2**20)
        for part in range(1, PARTS + 1)
    ]


def _check(actor: "Actor") -> None:
    from actions.trail import check_trail

    start = 0
    while (checked := check_trail(actor, start=start)).next and not checked.faults:
        start = checked.next
    if checked.faults or checked.waiting:
        raise RuntimeError(f"The log is not sound: {checked}")


def at_scale(rows: int) -> tuple[list[Measure], Table]:
    from accounts.models import AuditEvent
    from accounts.tenancy import tenant
    from actions.trail import get_receipt
    from trail.tasks import seal

    clock, actor, before = Clock(), _large_log(rows), table_sizes()
    parts = _seal_in_parts(clock, actor, rows)
    seal()
    progress(f"Sealed {rows:,} rows")
    with tenant(actor.organization_id):
        events = list(AuditEvent.objects.filter(actor=actor.user_id).order_by("?").values_list("id", flat=True)[:100])
    proving = clock.ms_for(lambda: [get_receipt(actor, id=str(event)) for event in events]) / len(events)
    grown = sum(after - before[name] for name, after in table_sizes().items() if name.startswith("trail_"))
    costs = [cost for _, cost, _ in parts]
    measures = [
        Measure(f"Sealing each of {rows:,} rows, CPU µs", fmean(costs)),
        Measure("The dearest fifth over the cheapest", max(costs) / min(costs), at_most=1.5),
        Measure("The log's bytes for each event", grown / rows),
        Measure("A receipt, CPU ms", proving),
        Measure("Checking the whole log, CPU seconds", clock.ms_for(lambda: _check(actor)) / 1000),
    ]
    return measures, Table(("Fifth of the rows", "CPU µs for each", "Resident MB"), parts)


def main() -> None:
    parser = parser_for(__doc__, "locomo")
    parser.add_argument("--writes", type=positive, default=1000, help="how many notes to keep")
    parser.add_argument("--rows", type=positive, default=1_000_000, help="how many audit rows the large log has")
    options = parser.parse_args()
    notes = Filler(load_locomo(options.locomo)).notes()
    with temporary_core() as core:
        token = core.add_user("writer").token
        core.run("stop")
        with postgres.running(Home(core.home)), database_of(core):
            added = cost_to_remember(token, notes, options.writes)
            scale, table = at_scale(options.rows)
    Report("The audit trail", [*added, *scale], [table]).publish(options.json)


if __name__ == "__main__":
    main()

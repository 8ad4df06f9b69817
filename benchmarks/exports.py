"""How long export, import, backup and restore take, and whether an export's memory grows with the store."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import islice
from pathlib import Path

import psutil
import psycopg
from engram_client import Engram

from benchmarks.core import ENGRAM, Core, temporary_core
from benchmarks.datasets import load_locomo
from benchmarks.filler import Filler
from benchmarks.options import parser_for, positive
from benchmarks.report import Measure, Report, Table, progress
from engram_site.core.home import Home

# An export never reads the index, so copies without one stand in for a large store and spare embedding it.
COPY_ROWS = """
    CREATE TEMP TABLE copies AS
        SELECT p.id AS told, p.memory_id AS old_memory, p.source_id AS old_source, gen_random_uuid() AS id,
               nextval(pg_get_serial_sequence('memories_memory', 'serial')) AS serial
        FROM memories_provenance p JOIN memories_memory m ON m.serial = p.memory_id, generate_series(1, {times})
        WHERE m.owner_id = '{owner}';
    INSERT INTO memories_source
        SELECT r.* FROM copies c JOIN memories_source s ON s.id = c.old_source,
            jsonb_populate_record(s, jsonb_build_object('id', c.id)) r;
    INSERT INTO memories_memory
        SELECT r.* FROM copies c JOIN memories_memory m ON m.serial = c.old_memory,
            jsonb_populate_record(m, jsonb_build_object('id', c.id, 'serial', c.serial)) r;
    INSERT INTO memories_provenance
        SELECT r.* FROM copies c JOIN memories_provenance p ON p.id = c.told,
            jsonb_populate_record(p, jsonb_build_object('id', -c.serial, 'memory_id', c.serial,
                                                        'source_id', c.id)) r;
    ANALYZE"""

Row = tuple[str, int, float, float, float, float]


def watched(core: Core, role: str, work: Callable[[], object]) -> tuple[float, float, float]:
    """The seconds that the work took, and the CPU seconds and extra MB that it cost this process of the core."""
    [pid] = [process["pid"] for process in core.ask("status")["processes"] if process["role"] == role]
    process, start = psutil.Process(pid), time.perf_counter()
    cpu = sum(process.cpu_times()[:2])
    peak = before = process.memory_info().rss
    with ThreadPoolExecutor() as pool:
        running = pool.submit(work)
        while wait([running], 0.05).not_done:
            peak = max(peak, process.memory_info().rss)
    running.result()
    return time.perf_counter() - start, sum(process.cpu_times()[:2]) - cpu, (peak - before) / 10**6


def export(core: Core, client: Engram, file: Path, format: str) -> Row:
    cost = watched(core, "web", lambda: client.export(file, format=format))
    return f"Export, {format}", client.export_summary()["memories"], file.stat().st_size / 10**6, *cost


def import_archive(core: Core, client: Engram, file: Path) -> Row:
    def work() -> None:
        source = client.upload("imports", file)
        while (source := client.request("GET", f"sources/{source['id']}"))["status"] == "pending":
            time.sleep(0.2)

    cost = watched(core, "worker", work)
    return "Import, archive", client.export_summary()["memories"], file.stat().st_size / 10**6, *cost


def command(name: str, file: Path, memories: int, environment: dict[str, str]) -> Row:
    start = time.perf_counter()
    process = subprocess.Popen([ENGRAM, name, file], env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"engram {name} failed.")
    cost = time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 10**3
    return name.capitalize(), memories, file.stat().st_size / 10**6, *cost


def main() -> None:
    parser = parser_for(__doc__, "locomo")
    parser.add_argument("--notes", type=positive, default=2000, help="kept through the API, and moved")
    parser.add_argument("--memories", type=positive, default=100_000, help="in the large store, which is exported")
    options = parser.parse_args()
    with temporary_core() as core, tempfile.TemporaryDirectory() as name:
        folder, owner = Path(name), core.add_user("owner")
        owner.remember_all(list(islice(Filler(load_locomo(options.locomo)).notes(), options.notes)))
        client, heir = Engram(core.url, owner.token), Engram(core.url, core.add_user("heir").token)
        progress("Moving the small store")
        rows = [export(core, client, folder / "small.zip", "archive"), import_archive(core, heir, folder / "small.zip")]
        heir.export(folder / "again.zip")
        differs = (folder / "small.zip").read_bytes() != (folder / "again.zip").read_bytes()
        for verb, home in {"backup": core.home, "restore": folder / "restored"}.items():
            rows.append(command(verb, folder / "backup", 2 * rows[0][1], core.environment | {"ENGRAM_HOME": str(home)}))
        progress("Exporting the large store")
        with psycopg.connect(Home(core.home.resolve()).embedded_url("postgres")) as database:
            times = -(-options.memories // rows[0][1]) - 1
            database.execute(COPY_ROWS.format(times=times, owner=client.whoami()["id"]).encode())
        rows += [export(core, client, folder / "large", format) for format in ("archive", "yaml")]
    measures = [
        Measure("Archives that differ after an import", int(differs), at_most=0),
        Measure(f"Extra memory to export {rows[-1][1]:,} memories, MB", max(row[5] for row in rows[-2:]), at_most=50),
    ]
    columns = ("Job", "Memories", "File, MB", "Seconds", "CPU seconds", "Memory, MB")
    Report("Exports and backups", measures, [Table(columns, rows)]).publish(options.json)


if __name__ == "__main__":
    main()

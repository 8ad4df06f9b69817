"""Times a recap while another user keeps the worker busy, and measures an idle core with many organizations."""

import json
import secrets
import statistics
import subprocess
import sys
import time

import psutil
import psycopg
from engram_client import Engram

from benchmarks.cluster.stack import wait_for
from benchmarks.core import ENGRAM, Core, temporary_core
from benchmarks.options import parser_for, positive
from benchmarks.report import Measure, Report, progress
from engram_site.core.home import Home

RECAPS = 9
IDLE_SECONDS = 60
_ADD_ORGANIZATIONS = """
import sys
from engram_site.cli.operator import as_operator
with as_operator():
    from actions import operator
    for number in range(int(sys.argv[1])):
        operator.add_person("ana", f"team-{number}")
"""


def recap_seconds(user: Engram) -> float:
    """From closing a context until what was decided in it is a lasting memory."""
    context = secrets.token_hex(4)
    decision = {"role": "user", "text": f"We decided to ship order Q{context} on Fridays."}
    user.wait_for(user.observe([decision], context=context)["id"])
    began = time.monotonic()
    user.request("POST", f"contexts/{context}/close")
    wait_for("a recap", lambda: any(context in memory["text"] for memory in user.memories(limit=3)), pause=0.01)
    return time.monotonic() - began


def notes(count: int) -> list[str]:
    return [f"Pallet {secrets.token_hex(3)} of order {number} goes to bay {number % 40}." for number in range(count)]


def recaps(core: Core) -> list[Measure]:
    ana, bo = (Engram(core.url, core.add_user(name).token) for name in ("ana", "bo"))
    bo.remember_batch([{"note": note} for note in notes(1000)])
    quiet = statistics.median(recap_seconds(ana) for _ in range(RECAPS))
    bo.upload("imports", ("notes.jsonl", "\n".join(json.dumps({"text": note}) for note in notes(20_000)).encode()))
    bo.save_artifact(("pallets.md", "\n\n".join(notes(20_000)).encode()))
    bo.request("POST", "checkups")
    with subprocess.Popen([ENGRAM, "reindex"], env=core.environment, stdout=subprocess.DEVNULL) as reindex:
        busy = [recap_seconds(ana) for _ in range(RECAPS)]
        reindex.terminate()
    return [
        Measure("A recap on a quiet core, median (s)", quiet),
        Measure("During another's import, artifact and checkup, and a reindex (s)", statistics.median(busy)),
        Measure("The slowest of those (s)", max(busy)),
        Measure("Long sources still pending afterwards", len(list(bo.sources(status="pending"))), at_least=2),
    ]


def idle_percent(core: Core, last_used: str) -> float:
    with psycopg.connect(Home(core.home.resolve()).embedded_url()) as database:
        database.execute("UPDATE accounts_organization SET active_at = now() - %s::interval", [last_used])
    time.sleep(35)  # Until each frequent sweep has had a turn.
    before = _cpu_seconds(_family(core))
    time.sleep(IDLE_SECONDS)
    return 100 * (_cpu_seconds(_family(core)) - before) / IDLE_SECONDS


def _family(core: Core) -> list[psutil.Process]:
    supervisor = psutil.Process(core.ask("status")["processes"][0]["pid"])
    return [supervisor, *supervisor.children(recursive=True)]


def _cpu_seconds(processes: list[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:4]) for process in processes)


def idling(core: Core, organizations: int) -> list[Measure]:
    alone = idle_percent(core, "1 day")
    subprocess.run([sys.executable, "-c", _ADD_ORGANIZATIONS, str(organizations)], env=core.environment, check=True)
    return [
        Measure("Idle CPU with one organization (% of one core)", alone),
        Measure(f"With {organizations:,} idle organizations", idle_percent(core, "1 day"), at_most=3),
        Measure(f"With {organizations:,} that were all just used", idle_percent(core, "0")),
    ]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--organizations", type=positive, default=1000)
    options = parser.parse_args()
    with temporary_core() as core:
        measures = idling(core, options.organizations)
    progress("Timing recaps")
    with temporary_core() as core:
        measures += recaps(core)
    Report("Background work", measures).publish(options.json)


if __name__ == "__main__":
    main()

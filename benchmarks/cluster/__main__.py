"""Runs the end-to-end journeys on a cluster, and checks what its parts must agree on. Needs redis-server and caddy."""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.cluster import checks
from benchmarks.cluster.stack import DEPLOY, WEBS, WORKERS, services
from benchmarks.options import parser_for
from benchmarks.report import Measure, Report, Table, progress

JOURNEYS = [
    *(f"tests/browser/test_{topic}.py" for topic in ("journeys", "chat", "notes", "consent")),
    *(f"tests/engram_site/cli/test_{topic}.py" for topic in ("keeping", "sharing", "inbox", "revision", "upload")),
    "tests/clients/test_client.py",
    "tests/examples",
]
# It sends headers and no body, and the proxy passes a request on only with its body's first bytes.
DIRECT_ONLY = "refused_before_its_body_is_sent"


def check_cluster(folder: Path) -> tuple[list[checks.Outcome], float]:
    settings = {"ENGRAM_REQUESTS_PER_MINUTE": str(checks.REQUESTS_PER_MINUTE), "ENGRAM_LOG_REQUESTS": "1"}
    with services(folder, folder, settings, "https") as cluster:
        outcomes = list(checks.before_starting(cluster))
        progress("Starting the parts")
        cluster.start(*WEBS, *WORKERS, "beat")
        cluster.start("proxy")
        ana, bo = (checks.add_person(cluster, name) for name in ("ana", "bo"))
        outcomes += [*checks.across_processes(cluster, ana, bo), *checks.through_the_proxy(cluster)]
        share = checks.admitted_share(cluster, bo[0].request("POST", "tokens", label="eager")["token"])
        outcomes += checks.reporting(cluster)
        for name in (*WEBS, *WORKERS, "beat"):
            cluster.processes[name].terminate()
            outcomes.append((f"{name} ends on SIGTERM", cluster.processes[name].wait(30) in (0, -15)))
        return outcomes, share


def run_journeys() -> int:
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "--tb=short",
        "-p",
        "benchmarks.cluster.plugin",
        "-k",
        f"not {DIRECT_ONLY}",
        *JOURNEYS,
    ]
    return subprocess.run(command, cwd=DEPLOY.parent, stdout=sys.stderr, check=False).returncode


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--no-journeys", action="store_true", help="run only the cluster's own checks")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="engram-cluster-") as folder:
        outcomes, share = check_cluster(Path(folder))
    if not options.no_journeys:
        outcomes.append(("The end-to-end journeys pass", run_journeys() == 0))
    measures = [
        Measure("Checks that failed", sum(not passed for _, passed in outcomes), at_most=0),
        Measure("Requests let through by two processes, over one allowance", share, at_least=0.9, at_most=1.1),
    ]
    table = Table(("Check", "Result"), [(name, "passed" if passed else "FAILED") for name, passed in outcomes])
    Report("A cluster", measures, [table]).publish(options.json)
    sys.exit(any(measure.verdict == "MISSED" for measure in measures))


if __name__ == "__main__":
    main()

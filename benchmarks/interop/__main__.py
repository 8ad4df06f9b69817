"""Run MCP's official TypeScript client and conformance suite. Needs Node 22 and npm; installs in a temporary folder."""

import shutil
import subprocess
import tempfile
from collections import Counter
from itertools import product
from pathlib import Path

from benchmarks.core import ENGRAM, Core, chosen_core
from benchmarks.interop.conformance import authorization_checks, server_checks
from benchmarks.options import parser_for
from benchmarks.report import Measure, Report, Table, progress

STATUSES = ("SUCCESS", "FAILURE", "WARNING", "SKIPPED")


def story(core: Core, folder: Path, way: str, mode: str) -> str:
    """The revision that the client spoke. It raises if a step went wrong."""
    tokens = {f"{role.upper()}_TOKEN": core.add_user(role).token for role in ("owner", "colleague")}
    environment = {**core.environment, **tokens, "ENGRAM_URL": core.url}
    command = ["node", "client.mjs", way, mode, str(ENGRAM)]
    return subprocess.check_output(command, cwd=folder, env=environment, text=True).strip()


def measure(core: Core, folder: Path) -> Report:
    stories = [(way, story(core, folder, way, mode)) for way, mode in product(("http", "stdio"), ("auto", "legacy"))]
    user = core.add_user("tester")
    scenarios = dict(server_checks(core, user, folder)) | {"authorization": authorization_checks(core, user, folder)}
    counts = {name: Counter(check["status"] for check in checks) for name, checks in scenarios.items()}
    remarks = [
        (name, check["id"], check["status"], check.get("errorMessage") or "")
        for name, checks in scenarios.items()
        for check in checks
        if check["status"] in STATUSES[1:]
    ]
    tables = [
        Table(("TypeScript client completed over", "Revision"), stories),
        Table(("Scenario", *STATUSES), [(name, *(count[s] for s in STATUSES)) for name, count in counts.items()]),
        Table(("Scenario", "Check", "Status", "Reason"), remarks),
    ]
    passed = Measure("Conformance checks passed", sum(count["SUCCESS"] for count in counts.values()))
    return Report("MCP interoperability", [passed], tables)


def main() -> None:
    options = parser_for(__doc__).parse_args()
    with tempfile.TemporaryDirectory(prefix="engram-interop-") as name:
        shutil.copytree(Path(__file__).parent, name, dirs_exist_ok=True)
        progress("Installing the client and the suite")
        subprocess.run(["npm", "install", "--silent", "--no-audit", "--ignore-scripts"], cwd=name, check=True)
        with chosen_core() as core:
            measure(core, Path(name)).publish(options.json)


if __name__ == "__main__":
    main()

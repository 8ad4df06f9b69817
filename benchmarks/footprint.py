"""Installs Engram outside the checkout, checks that it works there, and measures its size, start and idle cost."""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

import httpx
import psutil

from benchmarks.client import Client
from benchmarks.options import parser_for
from benchmarks.report import Measure, Report, Table, progress

CHECKOUT = Path(__file__).resolve().parents[1]
STARTS = 5
IDLE_SECONDS = 30
MB = 10**6


class Installation:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.venv = folder / "venv"

    def install(self, source: str) -> None:
        venv.create(self.venv, with_pip=True)
        requirement = f"git+{CHECKOUT.as_uri()}"
        if source == "wheel":
            self.run("pip", "wheel", "--no-deps", "--wheel-dir", str(self.folder), str(CHECKOUT))
            requirement = str(next(self.folder.glob("*.whl")))
        self.run("pip", "install", "--constraint", str(CHECKOUT / "requirements.lock"), requirement)

    def run(self, program: str, *arguments: str) -> str:
        command = [str(self.venv / "bin" / program), *arguments]
        environment = {**os.environ, "ENGRAM_HOME": str(self.folder / "home")}
        return subprocess.check_output(command, cwd=self.folder, env=environment, text=True)

    def seconds_to(self, *arguments: str) -> float:
        began = time.perf_counter()
        self.run("engram", *arguments)
        return time.perf_counter() - began

    def status(self) -> dict:
        return json.loads(self.run("engram", "status", "--json"))

    def bytes_on_disk(self) -> int:
        return sum(path.lstat().st_blocks * 512 for path in self.venv.rglob("*"))


def exercise(installation: Installation) -> None:
    """Fail unless pages, their assets and recall work. This also makes the worker load the model."""
    url = installation.status()["url"]
    with httpx.Client(base_url=url, follow_redirects=True, trust_env=False) as browser:
        for page in ("/", "/api/docs"):
            assets = re.findall(r'"(/static/[^"]+)"', browser.get(page).raise_for_status().text)
            if not assets:
                sys.exit(f"{page} names no static file.")
            for asset in assets:
                browser.get(asset).raise_for_status()
    user = json.loads(installation.run("engram", "user", "add", "ana", "--json"))
    client = Client(url, name=user["name"], token=user["token"])
    client.post("remember", note="The kiln is fired on Tuesdays.")
    messages = [{"speaker": "Bo", "text": f"Crate {number} left the harbour this morning."} for number in range(200)]
    client.wait_until_ready([client.post("conversations", context="shipping", messages=messages)])
    if "kiln" not in client.recall("When is the kiln fired?")[0]["text"]:
        sys.exit("The note was not recalled.")


def idle_cost(installation: Installation) -> list[tuple[str, float, float]]:
    """For each role, its PSS in MB and its share of one core in percent. PostgreSQL includes its children."""
    groups = {}
    for entry in installation.status()["processes"]:
        process = psutil.Process(entry["pid"])
        groups[entry["role"]] = (process, entry["role"] != "supervisor")

    def members(role: str) -> list[psutil.Process]:
        process, with_children = groups[role]
        return [process, *(process.children(recursive=True) if with_children else [])]

    def cpu_seconds(role: str) -> float:
        return sum(sum(process.cpu_times()[:4]) for process in members(role))

    before = {role: cpu_seconds(role) for role in groups}
    time.sleep(IDLE_SECONDS)
    return [
        (
            role,
            sum(process.memory_full_info().pss for process in members(role)) / MB,
            100 * (cpu_seconds(role) - before[role]) / IDLE_SECONDS,
        )
        for role in groups
    ]


def measure(installation: Installation, source: str) -> Report:
    first_start = installation.seconds_to("serve", "--port", "0")
    stops, starts = [], []
    for _ in range(STARTS):
        stops.append(installation.seconds_to("stop"))
        starts.append(installation.seconds_to("serve"))
    exercise(installation)
    idle = idle_cost(installation)
    measures = [
        Measure("First serve, with the model's download (s)", first_start),
        Measure(f"Warm serve, median of {STARTS} (s)", statistics.median(starts), at_most=5),
        Measure("Serve while running (s)", installation.seconds_to("serve")),
        Measure(f"Stop, median of {STARTS} (s)", statistics.median(stops)),
        Measure("Idle memory after use, PSS (MB)", sum(pss for _, pss, _ in idle), at_most=700),
        Measure("Idle CPU (% of one core)", sum(cpu for _, _, cpu in idle)),
        Measure("Installation, with pip and bytecode (MB)", installation.bytes_on_disk() / MB, at_most=600),
    ]
    return Report(f"Footprint, installed from {source}", measures, [Table(("Process", "PSS (MB)", "CPU (%)"), idle)])


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--source", choices=("wheel", "git"), default="wheel", help="git takes the last commit")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="engram-footprint-") as folder:
        installation = Installation(Path(folder))
        progress(f"Installing from {options.source}")
        installation.install(options.source)
        try:
            report = measure(installation, options.source)
        finally:
            installation.run("engram", "stop")
    report.publish(options.json)


if __name__ == "__main__":
    main()

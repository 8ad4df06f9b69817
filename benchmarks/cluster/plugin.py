"""A pytest plugin that gives the end-to-end tests a cluster wherever they would start the embedded core."""

import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pytest

from benchmarks.cluster.stack import WEBS, WORKERS, services
from engram_site.core.home import Launch


@pytest.fixture(scope="session", autouse=True)
def clusters_for_cores() -> None:
    from tests.engram_site.core.installation import Installation

    attempt, running = Installation.attempt, dict[Path, ExitStack]()

    def start(installation: Any) -> None:
        ending = running[installation.home.path] = ExitStack()
        folder = Path(ending.enter_context(tempfile.TemporaryDirectory(prefix="engram-cluster-")))
        theirs = {name: value for name, value in installation.environment.items() if name.startswith("ENGRAM_")}
        cluster = ending.enter_context(services(folder, folder, theirs))
        cluster.output_of("run", "prepare")
        cluster.start(*WEBS, *WORKERS, "beat")
        cluster.start("proxy")
        installation.environment |= cluster.settings
        installation.home.record(Launch(port=cluster.ports["proxy"]))  # Where the tests look for the address.

    def attempt_or_stop(installation: Any, *arguments: str, **options: Any) -> Any:
        if arguments[0] == "serve":
            pytest.fail("This test is about the embedded core.")
        if arguments[0] != "stop":
            return attempt(installation, *arguments, **options)
        running.pop(installation.home.path, ExitStack()).close()
        return subprocess.CompletedProcess(arguments, 0, "", "")

    # Left in place, since a core may be stopped after this fixture has ended.
    Installation.start, Installation.attempt = start, attempt_or_stop

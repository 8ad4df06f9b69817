"""Running a peer's program with its telemetry off and its output in a log."""

import os
import socket
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from benchmarks.report import show_end_of

NO_TELEMETRY = {
    "MEM0_TELEMETRY": "False",
    "ANONYMIZED_TELEMETRY": "False",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "ORT_DISABLE_TELEMETRY": "1",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "DO_NOT_TRACK": "1",
}


@contextmanager
def peer_process(
    command: Sequence[str | Path], folder: Path, variables: Mapping[str, str], pass_fds: Sequence[int] = ()
) -> Iterator[subprocess.Popen[bytes]]:
    log = folder / "output.log"
    environment = {**os.environ, **NO_TELEMETRY, **variables}
    with (
        log.open("wb") as output,
        subprocess.Popen(command, cwd=folder, env=environment, stdout=output, stderr=output, pass_fds=pass_fds) as peer,
    ):
        try:
            yield peer
        except Exception:
            show_end_of(log)
            raise
        finally:
            peer.kill()  # Its data is thrown away, and a server that is still starting ignores a gentler signal.


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="engram-benchmark-") as name:
        # Under root, a peer's Postgres runs as another user, who must be able to pass through.
        Path(name).chmod(0o711)
        yield Path(name)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port: int = listener.getsockname()[1]
        return port

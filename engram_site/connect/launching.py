"""Starting the local core for a tool that finds it down."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from engram_site.connect.credentials import current_server, tool_connection
from engram_site.core.errors import CoreError
from engram_site.core.home import Home


def program() -> str:
    """The absolute path of this installation's `engram`. Editors start it with a PATH of their own."""
    found = shutil.which("engram", path=os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()]))
    if not found:
        raise CoreError("The `engram` program is neither beside this Python nor on PATH.")
    return str(Path(found).absolute())


def start_core_if_needed(tool: str | None = None) -> None:
    from engram_site.core import processes

    local = tool_connection(tool).local if tool else not current_server()
    if not local or processes.is_running(Home.current()):
        return
    print("Starting Engram.", file=sys.stderr)
    # Its output holds a sign-in link, which an editor would put in a log. An impatient editor must not cut it short.
    quiet = subprocess.DEVNULL
    if subprocess.run([program(), "serve"], stdin=quiet, stdout=quiet, start_new_session=True, check=False).returncode:
        raise CoreError("The core did not start. `engram serve` says why.")

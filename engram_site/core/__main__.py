"""The entry point of each of the core's processes: `python -m engram_site.core ROLE TAG`."""

import pkgutil
import sys

from engram_site.core.home import Home

ENTRY_POINTS = {
    "supervisor": "engram_site.core.supervisor:supervise",
    "web": "engram_site.core.roles:run_web",
    "worker": "engram_site.core.roles:run_worker",
    "beat": "engram_site.core.roles:run_beat",
}

if __name__ == "__main__":
    pkgutil.resolve_name(ENTRY_POINTS[sys.argv[1]])(Home.current())

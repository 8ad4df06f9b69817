"""How xdist shares the tests out: those that need the same core go together, and the longest work starts first."""

import pytest
from xdist.scheduler import LoadScopeScheduling

# Each of these is one piece of work, and so is each other file.
LONGEST_FIRST = [
    ("tests/browser/",),
    ("tests/engram_site/core/test_running_core.py",),
    ("tests/access/test_routes.py",),
    # The core of tests/team.py.
    (
        "tests/clients/",
        "tests/engram_site/cli/",
        "tests/engram_site/connect/",
        "tests/engram_site/core/test_backup.py",
        "tests/examples/",
    ),
    ("tests/engram_site/core/",),
    ("tests/access/test_machine.py",),
]


def rank(test_id):
    return next((n for n, places in enumerate(LONGEST_FIRST) if test_id.startswith(places)), len(LONGEST_FIRST))


class ByPiece(LoadScopeScheduling):
    def _split_scope(self, nodeid):
        return rank(nodeid) if rank(nodeid) < len(LONGEST_FIRST) else nodeid.partition("::")[0]


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: rank(item.nodeid))


def pytest_xdist_make_scheduler(config, log):
    config.option.loadscopereorder = False
    return ByPiece(config, log)

"""Where the `engram` program starts."""

import gc
import sys


def run() -> None:
    if sys.argv[1:2] == ["hook"] and not {"-h", "--help"}.intersection(sys.argv):
        _run_hook()
    else:
        from engram_site.cli.main import main

        main()


def _run_hook() -> None:
    """A hook runs before every prompt. Click would add a third to its time, and collecting garbage a tenth."""
    gc.disable()
    from engram_site.connect import hooks

    hooks.main(sys.argv[2:])
    gc.freeze()  # Python collects once more as it exits.

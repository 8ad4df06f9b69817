"""Where the `engram` program starts."""

import sys


def run() -> None:
    # A hook runs before every prompt, and importing click would add a third to its time.
    if sys.argv[1:2] == ["hook"] and not {"-h", "--help"}.intersection(sys.argv):
        from engram_site.connect import hooks

        hooks.main(sys.argv[2:])
    else:
        from engram_site.cli.main import main

        main()

"""The sharing state machine, run until it has made a given number of comparisons with the reference model.

It needs a checkout with the test tools, and exits with the failing history at the first disagreement.
"""

import argparse
import os
from collections import Counter
from itertools import count

from tests.postgres import temporary_postgres


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--comparisons", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=100, help="the first; each round takes the next")
    parser.add_argument("--crowd", type=int, default=80, help="how many more memories each run starts with")
    parser.add_argument("--shrink", action="store_true", help="shorten a failing history, which is slow")
    options = parser.parse_args()
    with temporary_postgres() as url:
        _set_up_django(url)
        from tests.access.machine.sharing import explore

        tally: Counter[str] = Counter()
        for seed in count(options.seed):
            tally += explore(seed=seed, runs=2, steps_each=30, crowd=options.crowd, scanning=0.2, shrink=options.shrink)
            print(f"Seed {seed}: {tally['comparisons']:,} comparisons in {tally['steps']:,} steps", flush=True)
            if tally["comparisons"] >= options.comparisons:
                break
    print("No disagreement.", *(f"{number:>12,}  {event}" for event, number in tally.most_common()), sep="\n")


def _set_up_django(database_url: str) -> None:
    import django
    from django.core.management import call_command
    from django.test.utils import setup_test_environment

    os.environ.update(DJANGO_SETTINGS_MODULE="tests.settings", DATABASE_URL=database_url)
    django.setup()
    import engram_site.celery  # noqa: F401 (tasks are sent through this app)

    setup_test_environment()
    call_command("migrate", verbosity=0)


if __name__ == "__main__":
    main()

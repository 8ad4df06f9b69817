"""Two connections, interleaved at a chosen point instead of by luck."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import count

from django.db import connection

from accounts.sql import fetch

PATIENCE = 60  # seconds; only a test that is failing waits so long
_TAKES_LOCKS = re.compile(r"\bFOR (KEY |NO KEY )?(SHARE|UPDATE)\b|^\s*(UPDATE|DELETE)\b|advisory")


def on_own_connection(work):
    try:
        return work()
    finally:
        connection.close()


def together(*works):
    start = threading.Barrier(len(works))

    def run(work):
        start.wait(PATIENCE)
        return on_own_connection(work)

    with ThreadPoolExecutor(len(works)) as threads:
        return list(threads.map(run, works))


def before_commit(caller, first, second):
    """`second` starts when `first` has done all but commit."""

    def held(pause):
        with caller.tenant():
            result = first()
            pause()
            return result

    return _interleave(held, second)[:2]


def after_lock(number, first, second):
    """`second` starts after that many of `first`'s locking statements. Also says whether there were so many."""

    def held(pause):
        locks = count(1)

        def watch(execute, sql, *arguments):
            result = execute(sql, *arguments)
            if _TAKES_LOCKS.search(sql) and next(locks) == number:
                pause()
            return result

        with connection.execute_wrapper(watch):
            return first()

    return _interleave(held, second)


def _interleave(held, second):
    """The first goes on once the second has ended or is waiting for a lock."""
    paused, resume = threading.Event(), threading.Event()

    def pause():
        paused.set()
        resume.wait(PATIENCE)

    with ThreadPoolExecutor(2) as threads:
        one = threads.submit(on_own_connection, lambda: held(pause))
        while not paused.wait(0.002) and not one.done():
            pass
        other = threads.submit(on_own_connection, second)
        while wait([other], 0.005).not_done and not fetch("SELECT 1 FROM pg_locks WHERE NOT granted"):
            pass
        resume.set()
        return one.result(), other.result(), paused.is_set()

"""Celery's broker when none is named: Kombu's PGMQ transport, on the project's own database."""

import atexit
from functools import cache
from typing import Any

from django.db import connection as database
from kombu.transport import pgmq, virtual
from pgmq.install import get_embedded_install_sql
from pgmq.queue import PGMQueue
from psycopg import sql
from psycopg.conninfo import make_conninfo
from psycopg.pq import Conninfo
from psycopg_pool import ConnectionPool

from engram_site.core.pools import recover_quickly

INSTALL_LOCK = 0x70676D71
OPTIONS = {
    # NOTIFY wakes the worker at once, so the poll is only a safety net.
    "use_notify": True,
    "notify_throttle_interval_ms": 0,
    "wait_time_seconds": 0,
    "polling_interval": 10,
}


def database_address() -> str:
    """Django's database as a libpq string, with options such as sslmode."""
    known = {option.keyword.decode() for option in Conninfo.get_defaults()}
    given = {name: value for name, value in database.get_connection_params().items() if name in known}
    return make_conninfo("connect_timeout=10", **given)


@cache
def _shared_pool(address: str) -> ConnectionPool[Any]:
    """One for all of a process's queues, since each connection is a process of the server's."""
    pool: ConnectionPool[Any] = ConnectionPool(address, min_size=1, max_size=2, timeout=5, open=True)
    recover_quickly(pool)
    atexit.register(pool.close)
    return pool


class Channel(pgmq.Channel):
    def _new_queue(self, queue: str, **kwargs: Any) -> None:
        # Kombu would have every sender rebuild the queue's trigger, and listen on a connection it never reads.
        self.pgmq.create_queue(self._queue_name(queue))

    def basic_consume(self, queue: str, *args: Any, **kwargs: Any) -> Any:
        # A restarted worker takes up at once what it held when it died, unless that task keeps killing it.
        table = sql.Identifier("pgmq", f"q_{self._queue_name(queue)}")
        pool: Any = self.pgmq.pool
        with pool.connection() as connection:
            connection.execute(sql.SQL("UPDATE {} SET vt = now() WHERE read_ct IN (1, 2)").format(table))
        return super().basic_consume(queue, *args, **kwargs)  # type: ignore[no-untyped-call]


class Transport(pgmq.Transport):
    """Makes its own connections: Kombu's drop sslmode, break on a space in a path or password, and go unchecked."""

    Channel = Channel
    _notify_waiter: Any

    def __init__(self, client: Any, **kwargs: Any) -> None:
        client.transport_options = {**OPTIONS, **client.transport_options}
        super().__init__(client, **kwargs)  # type: ignore[no-untyped-call]

    def establish_connection(self) -> Any:
        pool: Any = self._get_pgmq_client().pool
        with pool.connection() as connection:
            connection.execute("SELECT pg_advisory_xact_lock(%s)", [INSTALL_LOCK])
            if not connection.execute("SELECT FROM pg_namespace WHERE nspname = 'pgmq'").rowcount:
                connection.execute(get_embedded_install_sql())
        return virtual.Transport.establish_connection(self)

    def drain_events(self, connection: Any, timeout: float | None = None, **_: Any) -> None:
        # Celery asks for two seconds, and each wait begins and ends with a query.
        super().drain_events(connection, timeout=OPTIONS["polling_interval"])  # type: ignore[no-untyped-call]

    def _create_pgmq_client(self) -> PGMQueue:
        address = database_address()
        return PGMQueue(conn_string=address, pool=_shared_pool(address), init_extension=False)

    def _get_notify_waiter(self) -> Any:
        if self._notify_waiter is None:
            self._notify_waiter = pgmq._NotifyWaiter(database_address())
        return self._notify_waiter

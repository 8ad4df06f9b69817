from typing import Any

from psycopg import Connection, OperationalError
from psycopg_pool import ConnectionPool


def recover_quickly(pool: ConnectionPool[Any]) -> None:
    """Make a pool usable soon after its server is back.

    Left alone it tries its dead connections one by one, with doubling pauses, and fails requests meanwhile.
    """

    def check(connection: Connection) -> None:
        try:
            pool.check_connection(connection)
        except OperationalError:
            pool.drain()
            raise

    pool._check = check  # Django passes its own `check` to the pool and takes no other.
    pool.reconnect_timeout = pool.timeout  # Then the next request starts afresh, with short pauses.

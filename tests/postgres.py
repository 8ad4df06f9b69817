"""A throw-away embedded PostgreSQL server."""

import signal
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

from engram_site.core import postgres
from engram_site.core.home import Home

NOT_DURABLE = {"fsync": "off", "synchronous_commit": "off", "full_page_writes": "off"}


@contextmanager
def temporary_postgres():
    """Yield the URL of a plain role that may create databases, each of which has pgvector."""
    with tempfile.TemporaryDirectory(prefix="engram-test-") as folder:
        home = Home(Path(folder).resolve())
        home.create()
        server = postgres.start(home, NOT_DURABLE)
        log = []
        reader = threading.Thread(target=log.extend, args=[server.stdout], daemon=True)
        reader.start()
        try:
            while not postgres.accepts_connections(home):
                assert server.poll() is None, b"".join(log).decode()
                time.sleep(0.02)
            postgres.provision(home, may_create_databases=True)
            yield home.embedded_url()
        finally:
            server.send_signal(signal.SIGQUIT)
            server.wait()
            reader.join()
            server.stdout.close()
            postgres.unlink_socket_folder(home)

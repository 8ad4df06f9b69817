"""The real web application, served on loopback from a thread. Import `loopback_url` into a test module to use it."""

import socket
import threading
import time
from functools import cache

import pytest
import uvicorn

from engram_site.core.protocol import BoundedProtocol


@pytest.fixture
def loopback_url(transactional_db):
    """The server has connections of its own, so it sees only what a test commits."""
    return _serve()


@cache
def _serve():
    # The MCP application's lifespan runs once in a process, so one server stays until the tests end.
    from engram_site.asgi import application

    listener = socket.create_server(("127.0.0.1", 0))
    server = uvicorn.Server(
        uvicorn.Config(application, http=BoundedProtocol, log_config=None, lifespan="on", ws="none")
    )
    thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
    thread.start()
    while not server.started:
        assert thread.is_alive(), "The server did not start."
        time.sleep(0.01)
    return f"http://127.0.0.1:{listener.getsockname()[1]}"

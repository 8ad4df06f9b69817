"""The web, worker and beat processes. Each loads its code while `engram serve` migrates, and then starts work."""

import gc
import os
import socket
import time
from typing import Any

from engram_site.core.home import Home
from engram_site.core.project import set_up_django

WORKER_THREADS = 2
# Beat wakes at least this often, in seconds, and each time renews its ready file as a sign of life.
BEAT_PULSE = 20


def run_web(home: Home) -> None:
    import uvicorn

    from engram_site.core.supervisor import LISTENER_VARIABLE

    set_up_django()
    from django.db import connection
    from django.urls import get_resolver

    from engram_site.asgi import application
    from memories.index.writing import warm_up

    get_resolver().url_patterns  # noqa: B018 (imports the views, which the first request would wait for)
    _await_database(home)
    warm_up()
    connection.close()  # Back to the pool: this thread only runs the event loop.
    config = uvicorn.Config(
        application,
        lifespan="on",
        ws="none",
        log_config=None,
        access_log=False,  # URLs hold queries and sign-in links.
        server_header=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=3,
    )
    gc.freeze()  # Full collections would otherwise walk every module's objects in the middle of a request.
    home.ready_file("web").touch()
    uvicorn.Server(config).run([socket.socket(fileno=int(os.environ[LISTENER_VARIABLE]))])


def run_worker(home: Home) -> None:
    from celery.signals import worker_ready

    app = _celery_app(home)
    worker_ready.connect(lambda **_: home.ready_file("worker").touch(), weak=False)
    # Threads share one copy of the embedding model, which releases the GIL while it runs.
    options = ["--pool=threads", f"--concurrency={WORKER_THREADS}"]
    app.start(["--quiet", "worker", *options, "--without-gossip", "--without-mingle", "--without-heartbeat"])


def run_beat(home: Home) -> None:
    from celery.beat import PersistentScheduler

    class PulsingScheduler(PersistentScheduler):  # type: ignore[misc]
        def tick(self) -> Any:
            home.ready_file("beat").touch()
            return super().tick()

    schedule = str(home.run / "beat-schedule")
    _celery_app(home).Beat(scheduler_cls=PulsingScheduler, schedule=schedule, max_interval=BEAT_PULSE, quiet=True).run()


def _celery_app(home: Home) -> Any:
    set_up_django()
    from engram_site.celery import app

    app.loader.import_default_modules()
    _await_database(home)
    return app


def _await_database(home: Home) -> None:
    while not home.ready_file("database").exists():
        time.sleep(0.02)

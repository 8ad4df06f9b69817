"""The web, worker and beat processes. Each loads its code while `engram serve` migrates, and then starts work."""

import gc
import os
import signal
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from engram_site.core.home import Home
from engram_site.core.listener import LISTENER_VARIABLE
from engram_site.core.project import SETTINGS_MODULE, set_up_django

WORKER_THREADS = 2
# When the CPU is short, a caller who is waiting comes before background work.
BACKGROUND_NICENESS = 5
# Beat wakes at least this often, in seconds, and each time renews its ready file as a sign of life.
BEAT_PULSE = 20


def run_web(home: Home) -> None:
    with _loading(home):
        import uvicorn
        from django.db import connection
        from django.urls import reverse

        from engram_site.asgi import application
        from memories.index.writing import warm_up

        reverse("healthz")  # Imports every view, which the first request would otherwise wait for.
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
    home.ready_file("web").touch()
    uvicorn.Server(config).run([socket.socket(fileno=int(os.environ[LISTENER_VARIABLE]))])


def run_worker(home: Home) -> None:
    os.nice(BACKGROUND_NICENESS)
    with _loading(home):
        set_up_django()
        from celery.signals import worker_ready

        from engram_site.celery import app

        app.loader.import_default_modules()

    def announce(**_: object) -> None:
        # Celery's handler only sets a flag, read up to two seconds later. Running tasks finish either way.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        home.ready_file("worker").touch()

    worker_ready.connect(announce)
    # Threads share one copy of the embedding model, which releases the GIL while it runs.
    options = ["--pool=threads", f"--concurrency={WORKER_THREADS}"]
    app.start(["--quiet", "worker", *options, "--without-gossip", "--without-mingle", "--without-heartbeat"])


def run_beat(home: Home) -> None:
    os.nice(BACKGROUND_NICENESS)
    # Beat sends tasks by name, so it needs the settings and none of the apps.
    os.environ["DJANGO_SETTINGS_MODULE"] = SETTINGS_MODULE
    with _loading(home):
        from celery.beat import PersistentScheduler, Service
        from django.conf import settings
        from django.utils.log import configure_logging

        from engram_site.celery import app

        configure_logging(settings.LOGGING_CONFIG, settings.LOGGING)

    class PulsingScheduler(PersistentScheduler):
        def tick(self, *args: Any, **kwargs: Any) -> float:
            home.ready_file("beat").touch()
            return super().tick(*args, **kwargs)

    beat = Service(app, BEAT_PULSE, str(home.run / "beat-schedule"), PulsingScheduler)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # On an interrupt it saves when each task last ran.
    beat.start()


@contextmanager
def _loading(home: Home) -> Iterator[None]:
    """Import without collecting garbage, keep later collections off what was imported, and wait for the database."""
    gc.disable()
    yield
    gc.freeze()
    gc.enable()
    while not home.ready_file("database").exists():
        time.sleep(0.02)

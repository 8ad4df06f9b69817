"""The web server, the worker and beat, the same under the core's supervisor as under `engram run`.

Each has a function that only imports it, and one that runs it. None imports what only another needs.
"""

import os
import signal
import socket
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from engram_site.core.project import SETTINGS_MODULE, set_up_django

# Beat wakes at least this often, in seconds, and each time gives a sign of life.
BEAT_PULSE = 20

Sign = Callable[[], object]


def load_web() -> None:
    from django.urls import reverse

    import_module("engram_site.asgi")
    reverse("healthz")  # Imports every view, which the first request would otherwise wait for.


def serve(listener: socket.socket, on_ready: Sign, *, patience: int) -> None:
    """`patience` is how many seconds the requests in hand get, once the process is asked to end."""
    import uvicorn
    from django.db import connection

    from engram_site.asgi import application
    from engram_site.core.protocol import BoundedProtocol
    from memories.index.writing import warm_up

    warm_up()
    connection.close()  # Back to the pool: this thread only runs the event loop.
    config = uvicorn.Config(
        application,
        http=BoundedProtocol,
        lifespan="on",
        ws="none",
        log_config=None,
        access_log=False,  # URLs hold queries and sign-in links.
        proxy_headers=False,  # The application knows whose to believe.
        server_header=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=patience,
    )
    on_ready()
    uvicorn.Server(config).run([listener])


def load_worker() -> None:
    set_up_django()
    from engram_site.celery import app

    app.loader.import_default_modules()


def work(on_ready: Sign) -> None:
    from django.conf import settings

    from engram_site.core import lanes
    from engram_site.operations.exchange import start_exchange
    from engram_site.operations.task_watch import watch_tasks

    watch_tasks()
    start_exchange()
    lanes.work(settings.ENGRAM_WORKER_THREADS, on_ready)


def load_beat() -> None:
    # Beat sends tasks by name, so it needs the settings and none of the apps.
    os.environ["DJANGO_SETTINGS_MODULE"] = SETTINGS_MODULE
    from django.conf import settings
    from django.utils.log import configure_logging

    import_module("engram_site.celery")
    configure_logging(settings.LOGGING_CONFIG, settings.LOGGING)


def beat(schedule_file: Path, on_pulse: Sign) -> None:
    from celery.beat import PersistentScheduler, Service

    from engram_site.celery import app

    class PulsingScheduler(PersistentScheduler):
        def tick(self, *args: Any, **kwargs: Any) -> float:
            on_pulse()
            return super().tick(*args, **kwargs)

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # On an interrupt it saves when each task last ran.
    Service(app, BEAT_PULSE, str(schedule_file), PulsingScheduler).start()

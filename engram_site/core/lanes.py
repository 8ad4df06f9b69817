"""One worker process with threads for each queue. They share the embedding model, which frees the GIL as it runs.

A Celery worker has one pool for all its queues, which long tasks could fill. So each thread is a Celery worker of its
own, which takes one task at a time from one queue.
"""

import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Mapping
from typing import Any

from celery import bootsteps
from celery.worker import WorkController, state

from engram_site.celery import app
from engram_site.core.errors import CoreError

# A short task gives up the GIL at each query, and by default would wait 5 ms for a long task to give it back.
_SWITCH_SECONDS = 0.0005


class OneQueue(bootsteps.StartStopStep):
    requires = ("celery.worker.consumer.tasks:Tasks",)

    def __init__(self, consumer: Any, *, lane: str, **options: Any) -> None:
        super().__init__(consumer, **options)
        self.lane = lane

    def start(self, consumer: Any) -> None:
        amqp = consumer.app.amqp
        consumer.task_consumer = amqp.TaskConsumer(
            consumer.connection, [amqp.queues[self.lane]], on_decode_error=consumer.on_decode_error
        )


def work(threads: Mapping[str, int], on_ready: Callable[[], object]) -> None:
    """Work until SIGTERM or SIGINT, and then until the tasks that are running have finished."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    steps: Any = app.steps
    steps["consumer"].add(OneQueue)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        running = [_start(lane, number) for lane, count in threads.items() for number in range(count)]
        on_ready()
        while all(thread.is_alive() for thread in running):
            time.sleep(1)
        raise CoreError("One of the worker's threads ended. The log above says why.")
    except KeyboardInterrupt:
        state.should_stop = 0  # type: ignore[assignment]  # The status to exit with.
        while state.active_requests:
            time.sleep(0.02)


def _start(lane: str, number: int) -> threading.Thread:
    ready = threading.Event()
    worker = WorkController(
        app,
        hostname=f"{lane}-{number}@{socket.gethostname()}",
        lane=lane,
        pool="solo",
        concurrency=1,
        prefetch_multiplier=1,
        use_eventloop=False,  # Celery's event loop is one to a process.
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
        ready_callback=lambda consumer: ready.set(),
    )
    thread = threading.Thread(target=worker.start, name=f"{lane}-{number}", daemon=True)
    thread.start()
    while thread.is_alive() and not ready.wait(0.1):
        pass
    return thread

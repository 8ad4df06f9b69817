"""Counts and times a worker's tasks."""

import time
from typing import Any

from celery import signals

from engram_site.operations.tallies import count, observe


def watch_tasks() -> None:
    signals.task_prerun.connect(_began)
    signals.task_postrun.connect(_ended)


def _began(task: Any, **_: Any) -> None:
    request = task.request
    request.began = time.monotonic()
    if sent_at := request.get("sent_at"):
        observe(("queue_wait_seconds", request.delivery_info["routing_key"]), max(time.time() - sent_at, 0))


def _ended(task: Any, state: str | None, **_: Any) -> None:
    count(("tasks", task.name, "done" if state == "SUCCESS" else "failed"))
    observe(("task_seconds", task.name), time.monotonic() - task.request.began)

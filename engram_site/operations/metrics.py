"""The Prometheus endpoint. It reports on the whole installation, and only to whoever holds the operator's token."""

import shutil
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import accumulate
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from kombu.exceptions import ChannelError
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric

from accounts.errors import NotFound, Unauthenticated
from accounts.jobs import Lane
from accounts.sql import fetch
from accounts.tokens import bearer_secret
from engram_site.api.problems import problem_response
from engram_site.celery import app
from engram_site.operations.tallies import BOUNDS, SUM, Series, save_tallies, saved_tallies

_COUNTERS = {
    "requests": ("Requests answered.", ["route", "method", "status"]),
    "tasks": ("Background tasks run.", ["task", "outcome"]),
}
_HISTOGRAMS = {
    "request_seconds": ("From a request's headers to the end of its answer.", ["route"]),
    "task_seconds": ("How long a task ran.", ["task"]),
    "queue_wait_seconds": ("How long a task waited for a worker.", ["queue"]),
}


@never_cache
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.ENGRAM_METRICS_TOKEN:
        return problem_response(NotFound("route", "Metrics are off until the operator sets ENGRAM_METRICS_TOKEN."))
    if not constant_time_compare(
        bearer_secret(request.headers.get("Authorization", "")), settings.ENGRAM_METRICS_TOKEN
    ):
        return problem_response(Unauthenticated("Send ENGRAM_METRICS_TOKEN as 'Authorization: Bearer TOKEN'."))
    save_tallies()
    return HttpResponse(generate_latest(Installation()), content_type=CONTENT_TYPE_PLAIN_0_0_4)


class Installation:
    def collect(self) -> Iterator[Metric]:
        tallies = saved_tallies()
        yield from (_counter(name, tallies) for name in _COUNTERS)
        yield from (_histogram(name, tallies) for name in _HISTOGRAMS)
        yield from _queues()
        [(size,)] = fetch("SELECT pg_database_size(current_database())")
        yield GaugeMetricFamily("engram_database_bytes", "The size of the database.", size)
        with suppress(OSError):  # Readiness reports a folder that is gone.
            free = shutil.disk_usage(settings.FILE_UPLOAD_TEMP_DIR).free
            yield GaugeMetricFamily("engram_storage_free_bytes", "Room left for files.", free)


def _counter(name: str, tallies: Mapping[Series, float]) -> Metric:
    meaning, labels = _COUNTERS[name]
    family = CounterMetricFamily(f"engram_{name}", meaning, labels=labels)
    for (metric, *values), total in tallies.items():
        if metric == name:
            family.add_metric([str(value) for value in values], total)
    return family


def _histogram(name: str, tallies: Mapping[Series, float]) -> Metric:
    meaning, labels = _HISTOGRAMS[name]
    family = HistogramMetricFamily(f"engram_{name}", meaning, labels=labels)
    parts: dict[tuple[str, ...], dict[str | int, float]] = defaultdict(dict)
    for (metric, *values, part), total in tallies.items():
        if metric == name:
            parts[tuple(map(str, values))][part] = total
    for values_of_labels, totals in parts.items():
        counts = accumulate(totals.get(bucket, 0) for bucket in range(len(BOUNDS) + 1))
        family.add_metric(values_of_labels, list(zip([*map(str, BOUNDS), "+Inf"], counts, strict=True)), totals[SUM])
    return family


def _queues() -> Iterator[Metric]:
    lengths = GaugeMetricFamily("engram_queue_length", "Tasks that wait for a worker.", labels=["queue"])
    try:
        for lane, length in _queue_lengths().items():
            lengths.add_metric([lane], length)
    except Exception:  # Each transport raises its own.
        reachable = False
    else:
        reachable = True
    yield GaugeMetricFamily("engram_broker_up", "Whether the task broker answers.", reachable)
    yield lengths


def _queue_lengths() -> dict[str, int]:
    lengths = {lane.value: 0 for lane in Lane}
    with app.connection_for_read() as broker:
        broker.ensure_connection(max_retries=0)
        channel: Any = broker.default_channel
        for lane in lengths:
            with suppress(ChannelError):  # In Redis an empty queue does not exist.
                lengths[lane] = channel.queue_declare(lane, passive=True).message_count
    return lengths

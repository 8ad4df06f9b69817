"""The Celery app. Its schedule is in the settings; its tasks are in each app's tasks.py."""

import os
import sys
import time
from typing import Any

from celery import Celery, signals
from kombu.transport import TRANSPORT_ALIASES

from engram_site.core.home import Home
from engram_site.core.project import SETTINGS_MODULE

# A task that a killed worker held is given to another after this many seconds. Tasks are idempotent, so one that
# runs longer only costs time.
REDELIVER_AFTER = 300

os.environ.setdefault("DJANGO_SETTINGS_MODULE", SETTINGS_MODULE)
TRANSPORT_ALIASES["database"] = "engram_site.core.broker:Transport"

# Celery puts the working directory first on the import path, where a user's own `accounts` would shadow ours.
import_path = list(sys.path)
app = Celery("engram")
sys.path[:] = import_path

app.config_from_object("django.conf:settings", namespace="CELERY")
app.add_defaults(
    lambda: {
        "broker_url": Home.current().setting("CELERY_BROKER_URL") or "database://engram",
        "broker_transport_options": {
            "visibility_timeout": REDELIVER_AFTER,
            "socket_connect_timeout": 5,
            "socket_timeout": 10,
        },
        "broker_connection_max_retries": None,
        "broker_connection_retry_on_startup": True,
        "broker_pool_limit": 4,
        "task_acks_late": True,
        "task_ignore_result": True,
        "task_publish_retry_policy": {"max_retries": 1},  # The sweep finds what could not be sent.
        "worker_enable_remote_control": False,
        "worker_hijack_root_logger": False,
    }
)
app.autodiscover_tasks()
app.autodiscover_tasks(["suggestions.checkup"])
app.autodiscover_tasks(["actions"])


@signals.before_task_publish.connect
def _stamp(headers: dict[str, Any], **_: Any) -> None:
    headers["sent_at"] = time.time()  # For the metric of how long tasks wait.

from celery import current_app
from django.db import transaction


def queue(task: str, *args: int | str) -> None:
    """Nudge a worker once this transaction commits. If the broker is away, a sweep finds the work by its row."""
    transaction.on_commit(lambda: current_app.send_task(task, args, retry=False), robust=True)

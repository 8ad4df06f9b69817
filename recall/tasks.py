from time import monotonic

from celery import shared_task

from accounts.activity import mark_active
from accounts.sweeps import organizations_to_sweep
from memories.index.folding import fold_step

# Less than the time between two runs, so that other tasks get their turn.
FOLDING_SECONDS = 8


@shared_task
def fold_vectors() -> None:
    deadline = monotonic() + FOLDING_SECONDS
    unfinished = organizations_to_sweep()
    while unfinished and monotonic() < deadline:
        unfinished = [organization for organization in unfinished if fold_step(organization)]
    for organization in unfinished:
        mark_active(organization)

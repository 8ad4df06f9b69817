import time

from celery import shared_task
from django.utils import timezone

from accounts.sweeps import in_each_organization
from vault.models import Capability
from vault.upkeep import clear_abandoned, tend_next

# A run ends before the broker would take it for lost. The next goes on from there.
_SECONDS_PER_RUN = 240


@shared_task
def tend() -> None:
    """Verify and repair replicas, warn of leases that end soon, and flush what the stores have not heard."""
    deadline = time.monotonic() + _SECONDS_PER_RUN

    def step() -> bool:
        # Past the deadline each organization still gets one step, so that a large one starves none.
        if tend_next() and time.monotonic() < deadline:
            return True
        Capability.objects.filter(expires_at__lt=timezone.now()).delete()
        return False

    in_each_organization(step)
    clear_abandoned()

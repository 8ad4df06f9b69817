import logging
from collections.abc import Callable
from functools import partial

from celery import shared_task
from django.conf import settings

from accounts.sweeps import in_each_organization
from accounts.tenancy import current_organization_id
from trail.anchoring import anchor_latest
from trail.proofs import Unproven
from trail.sealing import seal_batch

logger = logging.getLogger(__name__)


@shared_task
def seal() -> None:
    in_each_organization(partial(_unless_tampered, seal_batch))


@shared_task
def anchor() -> None:
    if not settings.ENGRAM_ATTEST_ON_CHAIN:
        return
    from trail.chain import Chain, ChainFault

    try:
        chain = Chain(settings.ENGRAM_CHAIN_URL)
        chain.pay_with(settings.ENGRAM_CHAIN_PRIVATE_KEY)
        in_each_organization(partial(_unless_tampered, partial(anchor_latest, chain)))
    except ChainFault as fault:
        logger.error("Checkpoints were not anchored, and will be tried again. %s", fault)


def _unless_tampered(step: Callable[[], bool | None]) -> bool | None:
    try:
        return step()
    except Unproven as fault:
        # Said here, because the log leaves out the message of an exception.
        logger.error("The audit trail of organization %s cannot be extended. %s", current_organization_id(), fault)
        return False

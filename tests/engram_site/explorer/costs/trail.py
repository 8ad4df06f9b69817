from decimal import Decimal

from accounts import wallets
from trail import tasks

QUERIES = {"/audit": 14, "/audit/proof": 12, "/audit/wallets": 14, "/audit/wallets/{}": 16}


def grow(ana, bo, n):
    ana.agent(f"agent {n}")
    with ana.actor() as actor:
        wallets.fund(actor.user_id, Decimal(1))
    tasks.seal()
    return actor.user_id

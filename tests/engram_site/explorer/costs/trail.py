from decimal import Decimal

from accounts import wallets
from trail import tasks

QUERIES = {"/audit": 0, "/audit/proof": 0, "/audit/wallets": 0, "/audit/wallets/{}": 0}


def grow(ana, bo, n):
    ana.agent(f"agent {n}")
    with ana.actor() as actor:
        wallets.fund(actor.user_id, Decimal(1))
    tasks.seal()
    return actor.user_id

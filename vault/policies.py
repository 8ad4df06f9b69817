from dataclasses import dataclass

from django.conf import settings

MOST_REPLICAS = 100
MOST_DAYS = 36_500


@dataclass(frozen=True)
class Policy:
    replication: int
    ttl_days: int
    encrypt: bool
    priority: str


def policy_for(
    priority: str = "standard", replication: int | None = None, ttl_days: int | None = None, encrypt: bool | None = None
) -> Policy:
    """The priority's baseline, with each option that is given in place of its value."""
    baseline = settings.ENGRAM_VAULT_POLICIES[priority]
    encrypt = bool(baseline["encrypt"]) if encrypt is None else encrypt
    return Policy(replication or baseline["replication"], ttl_days or baseline["ttl_days"], encrypt, priority)

"""The vault's stores and policies."""

from django.core.exceptions import ImproperlyConfigured

from engram_site.core.home import Home
from engram_site.defaults.environment import number, text
from vault.stores.addresses import parse_addresses

try:
    ENGRAM_VAULT_STORES = parse_addresses(text("ENGRAM_VAULT_STORES"), default=Home.current().path / "vault")
except ValueError as error:
    raise ImproperlyConfigured(f"ENGRAM_VAULT_STORES: {error}") from None

ENGRAM_VAULT_POLICIES = {
    priority: {
        "replication": number(f"ENGRAM_VAULT_{priority.upper()}_REPLICAS", replicas),
        "ttl_days": number(f"ENGRAM_VAULT_{priority.upper()}_DAYS", days),
        "encrypt": bool(number(f"ENGRAM_VAULT_{priority.upper()}_ENCRYPT", encrypt)),
    }
    for priority, (replicas, days, encrypt) in {
        "critical": (5, 365, 1),
        "standard": (3, 90, 0),
        "temporary": (1, 7, 0),
        "ephemeral": (1, 1, 0),
    }.items()
}
ENGRAM_VAULT_MAX_MB = number("ENGRAM_VAULT_MAX_MB", 4096)
ENGRAM_VAULT_CHECK_HOURS = number("ENGRAM_VAULT_CHECK_HOURS", 24.0)
# Up to this size a read checks every replica. Past it, a worker checks those that the read did not need.
ENGRAM_VAULT_CHECK_ON_READ_MB = number("ENGRAM_VAULT_CHECK_ON_READ_MB", 16)
ENGRAM_VAULT_WARNING_DAYS = number("ENGRAM_VAULT_WARNING_DAYS", 7.0)
ENGRAM_CAPABILITY_SECONDS = number("ENGRAM_CAPABILITY_SECONDS", 3600)
ENGRAM_CAPABILITY_MAX_SECONDS = number("ENGRAM_CAPABILITY_MAX_SECONDS", 365 * 86_400)

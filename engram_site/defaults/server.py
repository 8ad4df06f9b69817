"""How a team's server limits its callers, reports on itself and signs people in."""

import re
from ipaddress import ip_network

from django.core.exceptions import ImproperlyConfigured

from engram_site.defaults.environment import number, text


def _words(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


# 0 turns a limit off.
ENGRAM_REQUESTS_PER_MINUTE = number("ENGRAM_REQUESTS_PER_MINUTE", 120_000)
ENGRAM_FAILED_REQUESTS_PER_MINUTE = number("ENGRAM_FAILED_REQUESTS_PER_MINUTE", 1200)
# How often a process tells the database what it has counted. With 0 it never does.
ENGRAM_EXCHANGE_SECONDS = 0.5

ENGRAM_WORKER_THREADS = {
    lane: number(f"ENGRAM_WORKER_THREADS_{lane.upper()}", threads)
    # While one source waits for the database, the model works on the other.
    for lane, threads in {"recaps": 1, "sources": 2, "bulk": 1, "sweeps": 1, "upkeep": 1}.items()
}
ENGRAM_DATABASE_CONNECTIONS = number("ENGRAM_DATABASE_CONNECTIONS", 20)

ENGRAM_METRICS_TOKEN = text("ENGRAM_METRICS_TOKEN")
ENGRAM_LOG_FORMAT = text("ENGRAM_LOG_FORMAT").lower() or "text"
if ENGRAM_LOG_FORMAT not in ("text", "json"):
    raise ImproperlyConfigured("ENGRAM_LOG_FORMAT must be text or json.")
ENGRAM_LOG_REQUESTS = text("ENGRAM_LOG_REQUESTS").lower() in ("1", "true", "yes", "on")

# Engram speaks plain HTTP, so an https address says that there is a proxy: on this machine, unless others are named.
ENGRAM_IS_HTTPS = text("ENGRAM_PUBLIC_URL").startswith("https:")
try:
    ENGRAM_TRUSTED_PROXIES = [str(ip_network(proxy, strict=False)) for proxy in _words("ENGRAM_TRUSTED_PROXIES")]
except ValueError:
    raise ImproperlyConfigured("ENGRAM_TRUSTED_PROXIES must list addresses or networks, like 10.0.0.0/8.") from None
if ENGRAM_IS_HTTPS and not ENGRAM_TRUSTED_PROXIES:
    ENGRAM_TRUSTED_PROXIES = ["127.0.0.1", "::1"]

ENGRAM_OIDC_ISSUER = text("ENGRAM_OIDC_ISSUER")
ENGRAM_OIDC_CLIENT_ID = text("ENGRAM_OIDC_CLIENT_ID")
ENGRAM_OIDC_CLIENT_SECRET = text("ENGRAM_OIDC_CLIENT_SECRET")
ENGRAM_OIDC_NAME = text("ENGRAM_OIDC_NAME") or "single sign-on"
ENGRAM_OIDC_ORGANIZATION = text("ENGRAM_OIDC_ORGANIZATION")
ENGRAM_OIDC_DOMAINS = [domain.lower().lstrip("@") for domain in _words("ENGRAM_OIDC_DOMAINS")]
if (ENGRAM_OIDC_ISSUER or ENGRAM_OIDC_CLIENT_ID or ENGRAM_OIDC_CLIENT_SECRET) and not (
    ENGRAM_OIDC_CLIENT_ID
    and ENGRAM_OIDC_CLIENT_SECRET
    and re.fullmatch(r"https://\S+|http://(localhost|127\.0\.0\.1)(:\d+)?(/\S*)?", ENGRAM_OIDC_ISSUER)
):
    raise ImproperlyConfigured(
        "Single sign-on needs ENGRAM_OIDC_CLIENT_ID, ENGRAM_OIDC_CLIENT_SECRET and ENGRAM_OIDC_ISSUER, "
        "like https://login.example.com."
    )

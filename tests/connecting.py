"""Making an OAuth connection without its protocol."""

from accounts import connections
from actions.connections import allow_connection
from engram_site.oauth.consent import Asking

TERMS = connections.CodeTerms("a-client", "c" * 43, "https://connector.example/back", names_redirect=True)


def connect(actor, abilities, **place):
    """The access token."""
    code = allow_connection(actor, terms=TERMS, label="A connector", abilities=abilities, **place)
    return connections.redeem(code).access


def consent_request(abilities=("recall", "write")):
    return Asking(TERMS, "A connector", list(abilities), "some-state").signed()

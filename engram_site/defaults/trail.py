"""Sealing and anchoring the audit trail."""

from importlib.util import find_spec

from django.core.exceptions import ImproperlyConfigured

from engram_site.defaults.environment import number, text

# The did:key of each secret key that the installation had before its present one.
ENGRAM_FORMER_SIGNERS = text("ENGRAM_FORMER_SIGNERS").replace(",", " ").split()

_SWITCH = dict.fromkeys(["1", "true", "yes", "on"], True) | dict.fromkeys(["", "0", "false", "no", "off"], False)
ENGRAM_ATTEST_ON_CHAIN = _SWITCH.get(text("ENGRAM_ATTEST_ON_CHAIN").lower())
ENGRAM_CHAIN_URL = text("ENGRAM_CHAIN_URL")
ENGRAM_CHAIN_PRIVATE_KEY = text("ENGRAM_CHAIN_PRIVATE_KEY")
ENGRAM_CHAIN_CONFIRMATIONS = number("ENGRAM_CHAIN_CONFIRMATIONS", 12)

if ENGRAM_ATTEST_ON_CHAIN is None:
    raise ImproperlyConfigured("ENGRAM_ATTEST_ON_CHAIN must be true or false.")
if ENGRAM_ATTEST_ON_CHAIN and not (ENGRAM_CHAIN_URL and ENGRAM_CHAIN_PRIVATE_KEY and find_spec("web3")):
    raise ImproperlyConfigured(
        "ENGRAM_ATTEST_ON_CHAIN needs ENGRAM_CHAIN_URL, ENGRAM_CHAIN_PRIVATE_KEY and Engram's extra `chain`."
    )

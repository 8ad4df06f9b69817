from django.conf import settings

from actions import capabilities, vault
from engram_site.api.endpoint import Endpoint
from engram_site.api.requests.vault import (
    CapabilityFilters,
    ObjectDelegating,
    ObjectFilters,
    Redeeming,
    Renewing,
    Storing,
    Verifying,
    WhoseVault,
)

# The largest file, and room for the fields beside it.
MAX_UPLOAD = settings.ENGRAM_VAULT_MAX_MB * 2**20 + 2**16

ENDPOINTS = [
    Endpoint("POST", "vault", vault.store_object, Storing, 201, MAX_UPLOAD),
    Endpoint("GET", "vault", vault.list_objects, ObjectFilters),
    Endpoint("POST", "vault/recover", vault.recover_vault),
    Endpoint("GET", "vault/identity", capabilities.get_vault_identity),
    Endpoint("GET", "vault/{id}", vault.retrieve_object, WhoseVault),
    Endpoint("GET", "vault/{id}/status", vault.get_object, WhoseVault),
    Endpoint("POST", "vault/{id}/renew", vault.renew_object, Renewing),
    Endpoint("POST", "vault/{id}/prune", vault.prune_object, WhoseVault),
    Endpoint("POST", "vault/{id}/purge", vault.purge_object, WhoseVault),
    Endpoint("POST", "vault/{id}/delegate", capabilities.delegate_object, ObjectDelegating, 201),
    Endpoint("GET", "capabilities", capabilities.list_capabilities, CapabilityFilters),
    Endpoint("DELETE", "capabilities/{id}", capabilities.revoke_capability, WhoseVault, 204),
    Endpoint("POST", "capabilities/verify", capabilities.verify_capability, Verifying),
    Endpoint("POST", "capabilities/redeem", capabilities.redeem_capability, Redeeming),
]

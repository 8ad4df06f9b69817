from actions import trail
from engram_site.api.endpoint import Endpoint
from engram_site.api.requests.trail import EventFilters, Sizes, Stretch

ENDPOINTS = [
    Endpoint("GET", "trail", trail.get_trail),
    Endpoint("GET", "trail/events", trail.export_events, EventFilters),
    Endpoint("GET", "trail/events/{id}/receipt", trail.get_receipt),
    Endpoint("GET", "trail/consistency", trail.prove_consistency, Sizes),
    Endpoint("GET", "trail/check", trail.check_trail, Stretch),
]

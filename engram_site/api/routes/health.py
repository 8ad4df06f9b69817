from actions import health
from engram_site.api.endpoint import Endpoint

ENDPOINTS = [
    Endpoint("POST", "checkups", health.start_checkup, status=202),
    Endpoint("GET", "health", health.get_health),
]

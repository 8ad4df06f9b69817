"""Every endpoint under /api/v1/, by the name of its action."""

from engram_site.api.endpoint import Endpoint
from engram_site.topics import gather

ENDPOINTS: dict[str, Endpoint] = {endpoint.name: endpoint for endpoint in gather(__name__, "ENDPOINTS")}

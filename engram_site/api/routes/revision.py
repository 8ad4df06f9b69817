from actions import history, revision
from engram_site.api.endpoint import Endpoint
from engram_site.api.requests.common import Placed
from engram_site.api.requests.revision import Correction, Feedback, TimelineFilters

ENDPOINTS = [
    Endpoint("POST", "memories/{id}/correct", revision.correct, Correction, 201),
    Endpoint("POST", "memories/{id}/retire", revision.retire, Placed),
    Endpoint("POST", "memories/{id}/restore", revision.restore, Placed),
    Endpoint("POST", "memories/{id}/feedback", revision.feedback, Feedback),
    Endpoint("GET", "memories/{id}/history", history.history, TimelineFilters),
    Endpoint("GET", "timeline", history.timeline, TimelineFilters),
]

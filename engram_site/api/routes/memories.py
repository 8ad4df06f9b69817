from actions import briefs, memories, oversight, recall
from engram_site.api.endpoint import Endpoint
from engram_site.api.requests.common import Placed
from engram_site.api.requests.keeping import Exposing, MemoryChanges, MemoryFilters
from engram_site.api.requests.recall import Briefing, Claim, Recall

ENDPOINTS = [
    Endpoint("POST", "brief", briefs.brief, Briefing),
    Endpoint("POST", "check", recall.check, Claim),
    Endpoint("POST", "recall", recall.recall, Recall),
    Endpoint("GET", "memories", memories.list_memories, MemoryFilters),
    Endpoint("POST", "memories/exposure", memories.set_exposure, Exposing),
    Endpoint("GET", "memories/{id}", memories.get_memory, Placed),
    Endpoint("PATCH", "memories/{id}", memories.update_memory, MemoryChanges),
    Endpoint("DELETE", "memories/{id}", memories.delete_memory, Placed),
    Endpoint("GET", "memories/{id}/audience", oversight.get_audience),
]

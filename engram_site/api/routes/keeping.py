from actions import conversations, keeping, sources
from engram_site.api.endpoint import Endpoint
from engram_site.api.requests.keeping import (
    Conversation,
    Excerpting,
    Observation,
    Remember,
    RememberBatch,
    SourceFilters,
)

ENDPOINTS = [
    Endpoint("POST", "remember", keeping.remember, Remember, 201),
    Endpoint("POST", "remember/batch", keeping.remember_batch, RememberBatch, 201),
    Endpoint("POST", "conversations", conversations.record_conversation, Conversation, 202),
    Endpoint("POST", "observe", conversations.observe, Observation, 202),
    Endpoint("GET", "sources", sources.list_sources, SourceFilters),
    Endpoint("GET", "sources/{id}", sources.get_source),
    Endpoint("DELETE", "sources/{id}", sources.delete_source),
    Endpoint("GET", "sources/{id}/verbatim", sources.read_source, Excerpting),
    Endpoint("POST", "sources/{id}/retry", sources.retry_source, status=202),
]

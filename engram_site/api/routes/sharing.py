from actions import delegation, grants, handoffs, oversight
from engram_site.api.endpoint import Endpoint
from engram_site.api.requests.common import Paged
from engram_site.api.requests.sharing import (
    Delegating,
    GrantFilters,
    Granting,
    HandingOff,
    Previewing,
    ReadFilters,
    TaskResult,
)

ENDPOINTS = [
    Endpoint("POST", "grants", grants.grant, Granting, 201),
    Endpoint("GET", "grants", grants.list_grants, GrantFilters),
    Endpoint("POST", "grants/preview", oversight.preview_grant, Previewing),
    Endpoint("DELETE", "grants/{id}", grants.revoke, status=204),
    Endpoint("POST", "handoffs", handoffs.hand_off, HandingOff, 201),
    Endpoint("GET", "handoffs", handoffs.list_handoffs, Paged),
    Endpoint("DELETE", "handoffs/{id}", handoffs.end_handoff, status=204),
    Endpoint("POST", "tasks", delegation.delegate_task, Delegating, 201),
    Endpoint("GET", "tasks", delegation.list_tasks, Paged),
    Endpoint("GET", "tasks/{id}", delegation.get_task),
    Endpoint("POST", "tasks/{id}/result", delegation.return_result, TaskResult),
    Endpoint("POST", "tasks/{id}/close", delegation.close_task),
    Endpoint("GET", "reads", oversight.list_reads, ReadFilters),
    Endpoint("GET", "audit", oversight.list_events, Paged),
]

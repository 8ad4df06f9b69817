"""Every endpoint under /api/v1/."""

from actions import (
    agents,
    contexts,
    delegation,
    grants,
    handoffs,
    invitations,
    keeping,
    memories,
    oversight,
    people,
    projects,
    recall,
    sources,
    tokens,
    transfers,
)
from engram_site.api.endpoint import Endpoint
from engram_site.api.requests import accounts as account_requests
from engram_site.api.requests import keeping as keeping_requests
from engram_site.api.requests import recall as recall_requests
from engram_site.api.requests import sharing as sharing_requests
from engram_site.api.requests.common import InProject, Paged, Placed

KEEPING = [
    Endpoint("POST", "remember", keeping.remember, keeping_requests.Remember, 201),
    Endpoint("POST", "remember/batch", keeping.remember_batch, keeping_requests.RememberBatch, 201),
    Endpoint("POST", "conversations", keeping.record_conversation, keeping_requests.Conversation, 202),
    Endpoint("GET", "sources", sources.list_sources, keeping_requests.SourceFilters),
    Endpoint("GET", "sources/{id}", sources.get_source),
    Endpoint("DELETE", "sources/{id}", sources.delete_source),
    Endpoint("GET", "sources/{id}/verbatim", sources.read_source),
    Endpoint("POST", "sources/{id}/retry", sources.retry_source, status=202),
]
READING = [
    Endpoint("POST", "recall", recall.recall, recall_requests.Recall),
    Endpoint("GET", "memories", memories.list_memories, keeping_requests.MemoryFilters),
    Endpoint("POST", "memories/exposure", memories.set_exposure, keeping_requests.Exposing),
    Endpoint("GET", "memories/{id}", memories.get_memory, Placed),
    Endpoint("PATCH", "memories/{id}", memories.update_memory, keeping_requests.MemoryChanges),
    Endpoint("DELETE", "memories/{id}", memories.delete_memory, Placed),
    Endpoint("GET", "memories/{id}/audience", oversight.get_audience),
]
PLACES = [
    Endpoint("POST", "projects", projects.create_project, keeping_requests.ProjectCreation, 201),
    Endpoint("GET", "projects", projects.list_projects, Paged),
    Endpoint("GET", "projects/{id}", projects.get_project),
    Endpoint("PATCH", "projects/{id}", projects.update_project, keeping_requests.ProjectChanges),
    Endpoint("DELETE", "projects/{id}", projects.delete_project),
    Endpoint("POST", "projects/{id}/folders", projects.add_folder, keeping_requests.Folder),
    Endpoint("DELETE", "projects/{id}/folders", projects.forget_folder, keeping_requests.Folder),
    Endpoint("POST", "projects/{id}/transfer", transfers.offer_project, sharing_requests.Offering, 201),
    Endpoint("GET", "transfers", transfers.list_transfers, Paged),
    Endpoint("DELETE", "transfers/{id}", transfers.cancel_transfer, status=204),
    Endpoint("POST", "transfers/{id}/accept", transfers.accept_transfer, sharing_requests.TakingOver),
    Endpoint("POST", "contexts", contexts.create_context, keeping_requests.ContextCreation, 201),
    Endpoint("GET", "contexts", contexts.list_contexts, keeping_requests.ContextFilters),
    Endpoint("GET", "contexts/{id}", contexts.get_context, InProject),
    Endpoint("DELETE", "contexts/{id}", contexts.delete_context, InProject),
    Endpoint("POST", "contexts/{id}/close", contexts.close_context, InProject),
]
SHARING = [
    Endpoint("POST", "grants", grants.grant, sharing_requests.Granting, 201),
    Endpoint("GET", "grants", grants.list_grants, sharing_requests.GrantFilters),
    Endpoint("POST", "grants/preview", oversight.preview_grant, sharing_requests.Previewing),
    Endpoint("DELETE", "grants/{id}", grants.revoke, status=204),
    Endpoint("POST", "handoffs", handoffs.hand_off, sharing_requests.HandingOff, 201),
    Endpoint("GET", "handoffs", handoffs.list_handoffs, Paged),
    Endpoint("DELETE", "handoffs/{id}", handoffs.end_handoff, status=204),
    Endpoint("POST", "tasks", delegation.delegate_task, sharing_requests.Delegating, 201),
    Endpoint("GET", "tasks", delegation.list_tasks, Paged),
    Endpoint("GET", "tasks/{id}", delegation.get_task),
    Endpoint("POST", "tasks/{id}/result", delegation.return_result, sharing_requests.TaskResult),
    Endpoint("POST", "tasks/{id}/close", delegation.close_task),
    Endpoint("GET", "reads", oversight.list_reads, sharing_requests.ReadFilters),
    Endpoint("GET", "audit", oversight.list_events, Paged),
]
ACCOUNTS = [
    Endpoint("GET", "whoami", people.whoami),
    Endpoint("POST", "agents", agents.create_agent, account_requests.Named, 201),
    Endpoint("GET", "agents", agents.list_agents, account_requests.AgentFilters),
    Endpoint("GET", "agents/{id}", agents.get_agent),
    Endpoint("DELETE", "agents/{id}", agents.remove_agent),
    Endpoint("POST", "agents/{id}/pause", agents.pause_agent),
    Endpoint("POST", "agents/{id}/resume", agents.resume_agent),
    Endpoint("GET", "agents/{id}/memories", agents.list_as_agent, account_requests.AgentView),
    Endpoint("DELETE", "agents/{id}/memories", agents.erase_archive),
    Endpoint("POST", "agents/{id}/recall", agents.recall_as_agent, recall_requests.Query),
    Endpoint("POST", "tokens", tokens.create_token, account_requests.TokenCreation, 201),
    Endpoint("GET", "tokens", tokens.list_tokens, Paged),
    Endpoint("DELETE", "tokens/{id}", tokens.revoke_token, status=204),
    Endpoint("GET", "users", people.list_users, account_requests.UserFilters),
    Endpoint("PATCH", "users/{id}", people.set_admin, account_requests.Role),
    Endpoint("POST", "users/{id}/disable", people.disable_person),
    Endpoint("POST", "users/{id}/enable", people.enable_person),
    Endpoint("POST", "users/{id}/end-shares", people.end_shares),
    Endpoint("POST", "invitations", invitations.invite, account_requests.Inviting, 201),
    Endpoint("GET", "invitations", invitations.list_invitations, Paged),
    Endpoint("DELETE", "invitations/{id}", invitations.withdraw_invitation, status=204),
]

ENDPOINTS = {endpoint.name: endpoint for endpoint in (*KEEPING, *READING, *PLACES, *SHARING, *ACCOUNTS)}

from actions import agents, invitations, people, tokens
from engram_site.api.endpoint import Endpoint
from engram_site.api.requests.accounts import AgentFilters, AgentView, Inviting, Named, Role, TokenCreation, UserFilters
from engram_site.api.requests.common import Paged
from engram_site.api.requests.recall import Query

ENDPOINTS = [
    Endpoint("GET", "whoami", people.whoami),
    Endpoint("POST", "agents", agents.create_agent, Named, 201),
    Endpoint("GET", "agents", agents.list_agents, AgentFilters),
    Endpoint("GET", "agents/{id}", agents.get_agent),
    Endpoint("DELETE", "agents/{id}", agents.remove_agent),
    Endpoint("POST", "agents/{id}/pause", agents.pause_agent),
    Endpoint("POST", "agents/{id}/resume", agents.resume_agent),
    Endpoint("GET", "agents/{id}/memories", agents.list_as_agent, AgentView),
    Endpoint("DELETE", "agents/{id}/memories", agents.erase_archive),
    Endpoint("POST", "agents/{id}/recall", agents.recall_as_agent, Query),
    Endpoint("POST", "tokens", tokens.create_token, TokenCreation, 201),
    Endpoint("GET", "tokens", tokens.list_tokens, Paged),
    Endpoint("DELETE", "tokens/{id}", tokens.revoke_token, status=204),
    Endpoint("GET", "users", people.list_users, UserFilters),
    Endpoint("PATCH", "users/{id}", people.set_admin, Role),
    Endpoint("POST", "users/{id}/disable", people.disable_person),
    Endpoint("POST", "users/{id}/enable", people.enable_person),
    Endpoint("POST", "users/{id}/end-shares", people.end_shares),
    Endpoint("POST", "invitations", invitations.invite, Inviting, 201),
    Endpoint("GET", "invitations", invitations.list_invitations, Paged),
    Endpoint("DELETE", "invitations/{id}", invitations.withdraw_invitation, status=204),
]

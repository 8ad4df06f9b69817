from actions import contexts, projects, transfers
from engram_site.api.endpoint import Endpoint
from engram_site.api.requests.common import InProject, Paged
from engram_site.api.requests.keeping import ContextCreation, ContextFilters, Folder, ProjectChanges, ProjectCreation
from engram_site.api.requests.sharing import Offering, TakingOver

ENDPOINTS = [
    Endpoint("POST", "projects", projects.create_project, ProjectCreation, 201),
    Endpoint("GET", "projects", projects.list_projects, Paged),
    Endpoint("GET", "projects/{id}", projects.get_project),
    Endpoint("PATCH", "projects/{id}", projects.update_project, ProjectChanges),
    Endpoint("DELETE", "projects/{id}", projects.delete_project),
    Endpoint("POST", "projects/{id}/folders", projects.add_folder, Folder),
    Endpoint("DELETE", "projects/{id}/folders", projects.forget_folder, Folder),
    Endpoint("POST", "projects/{id}/transfer", transfers.offer_project, Offering, 201),
    Endpoint("GET", "transfers", transfers.list_transfers, Paged),
    Endpoint("DELETE", "transfers/{id}", transfers.cancel_transfer, status=204),
    Endpoint("POST", "transfers/{id}/accept", transfers.accept_transfer, TakingOver),
    Endpoint("POST", "contexts", contexts.create_context, ContextCreation, 201),
    Endpoint("GET", "contexts", contexts.list_contexts, ContextFilters),
    Endpoint("GET", "contexts/{id}", contexts.get_context, InProject),
    Endpoint("DELETE", "contexts/{id}", contexts.delete_context, InProject),
    Endpoint("POST", "contexts/{id}/close", contexts.close_context, InProject),
]

from actions import services, subject_export
from engram_site.api.endpoint import Endpoint
from engram_site.api.requests.common import Paged

ENDPOINTS = [
    Endpoint("GET", "services", services.list_services, Paged),
    Endpoint("DELETE", "services/{id}", services.delete_service),
    Endpoint("GET", "services/{id}/subjects", services.list_subjects, Paged),
    Endpoint("GET", "subject/export", subject_export.export_subject),
    Endpoint("DELETE", "subject", services.erase_subject),
]

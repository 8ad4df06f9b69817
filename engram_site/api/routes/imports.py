from django.conf import settings

from actions import imports
from engram_site.api.endpoint import Endpoint
from engram_site.api.requests.common import Paged
from engram_site.api.requests.imports import Importing

# The largest file, and room for the fields beside it.
MAX_UPLOAD = settings.ENGRAM_IMPORT_MAX_MB * 2**20 + 2**16

ENDPOINTS = [
    Endpoint("POST", "imports", imports.start_import, Importing, 202, MAX_UPLOAD),
    Endpoint("GET", "imports", imports.list_imports, Paged),
    Endpoint("GET", "imports/{id}", imports.get_import),
    Endpoint("POST", "imports/{id}/resume", imports.resume_import),
    Endpoint("POST", "imports/{id}/undo", imports.undo_import),
]

from actions import exports
from engram_site.api.endpoint import Endpoint
from engram_site.api.requests.exports import Exporting, ExportScope

ENDPOINTS = [
    Endpoint("GET", "export", exports.export, Exporting),
    Endpoint("GET", "export/summary", exports.summarize_export, ExportScope),
]

from actions import artifacts
from engram_site.api.endpoint import Endpoint
from engram_site.api.requests.artifacts import (
    ArticleReading,
    ArticleSaving,
    ArtifactFilters,
    ArtifactReading,
    ArtifactSaving,
    ArtifactVersionSaving,
    VersionChoice,
)

# The largest file, and room for the fields beside it.
MAX_UPLOAD = artifacts.MAX_FILE + 2**16

ENDPOINTS = [
    Endpoint("POST", "artifacts", artifacts.save_artifact, ArtifactSaving, 202, MAX_UPLOAD),
    Endpoint("POST", "articles", artifacts.save_article, ArticleSaving, 202),
    Endpoint("GET", "artifacts", artifacts.list_artifacts, ArtifactFilters),
    Endpoint("GET", "artifacts/{id}", artifacts.get_artifact),
    Endpoint("DELETE", "artifacts/{id}", artifacts.delete_artifact),
    Endpoint("POST", "artifacts/{id}/versions", artifacts.add_artifact_version, ArtifactVersionSaving, 202, MAX_UPLOAD),
    Endpoint("GET", "artifacts/{id}/content", artifacts.download_artifact, VersionChoice),
    Endpoint("GET", "artifacts/{id}/text", artifacts.read_artifact, ArtifactReading),
    Endpoint("GET", "articles/{id}", artifacts.read_article, ArticleReading),
]

import pytest
from django.conf import settings

from memories.embedding.files import DEFAULT_MODEL, fetch_model
from tests.engram_site.core.installation import Installation


@pytest.fixture(scope="session")
def model():
    return fetch_model(DEFAULT_MODEL, settings.ENGRAM_MODELS_DIR)


@pytest.fixture
def fresh(tmp_path, model):
    """An installation that has never run."""
    installation = Installation(tmp_path / "home", ENGRAM_EMBEDDING_MODEL=model)
    yield installation
    installation.attempt("stop")

"""Which builds of the index exist, and the model behind each."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.conf import settings

from accounts.sql import fetch
from memories.embedding.files import DEFAULT_MODEL, full_name

if TYPE_CHECKING:
    from memories.embedding.encoder import Encoder

_GRAPH = "entry_graph_"


@dataclass(frozen=True, slots=True)
class Version:
    id: int
    model: str
    has_graph: bool = False

    @property
    def graph_name(self) -> str:
        return f"{_GRAPH}{self.id}"

    @property
    def encoder(self) -> "Encoder":
        return encoder_for(self.model)


def encoder_for(model: str) -> "Encoder":
    from memories.embedding.loading import load_encoder  # numpy is slow to import, and the scheduler never needs it

    return load_encoder(model, settings.ENGRAM_MODELS_DIR)


def first_model() -> str:
    return full_name(settings.ENGRAM_EMBEDDING_MODEL or DEFAULT_MODEL)


def live_versions() -> list[Version]:
    """The active version, then the one being built, if any. None before the first memory is kept.

    Reading them keeps `engram reindex` from changing them until this transaction ends.
    """
    rows = fetch(
        f"""SELECT id, model, to_regclass('{_GRAPH}' || id) IS NOT NULL
            FROM memories_indexversion WHERE state <> 'discarded' ORDER BY state"""
    )
    return [Version(*row) for row in rows]


def versions_to_write() -> list[Version]:
    if versions := live_versions():
        return versions
    encoder_for(first_model())  # a model that does not load must not be recorded
    fetch(
        "INSERT INTO memories_indexversion (model, state) VALUES (%s, 'active') ON CONFLICT DO NOTHING", [first_model()]
    )
    return live_versions()


def active_model() -> str:
    return next((version.model for version in live_versions()), first_model())

"""An artifact's pieces as rows, and as the passages that derivation takes."""

from dataclasses import asdict
from typing import Any

from memories.artifacts.cutting import Piece, sentences_of
from memories.language.statements import fingerprint
from memories.models import Artifact, ArtifactVersion, Excerpt


def excerpt_of(artifact: Artifact, piece: Piece) -> Excerpt:
    return Excerpt(
        artifact=artifact,
        piece=asdict(piece),
        fingerprint=fingerprint(text_of(piece)),
        sentences=[fingerprint(sentence) for sentence in sentences_of(piece.quote)],
    )


def piece_of(excerpt: Excerpt) -> Piece:
    assert excerpt.piece, "A mined excerpt no longer has its words."
    return Piece(**excerpt.piece)


def text_of(piece: Piece) -> str:
    return f"{piece.lead} {piece.quote}".lstrip(" ")


def citation_of(artifact: Artifact, piece: Piece) -> dict[str, Any]:
    return {
        "artifact": str(artifact.pk),
        "version": artifact.version,
        "title": artifact.title,
        "page": piece.page,
        "heading": piece.heading or None,
        "quote": piece.quote,
    }


def newest_version(artifact: Artifact) -> ArtifactVersion:
    return artifact.versions.select_related("file").defer("text").get(number=artifact.version)

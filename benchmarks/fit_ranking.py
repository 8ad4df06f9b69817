"""Fit the ranker's weights on LoCoMo's first five conversations and the engineering notes."""

import json
from argparse import Namespace
from pathlib import Path

from benchmarks.datasets import load_locomo, load_notes
from benchmarks.fit_examples import Lessons
from benchmarks.fit_stores import RememberingEmbedder
from benchmarks.options import parser_for
from memories.embedding.encoder import Encoder
from recall.weights import WEIGHTS_FILE


def options_for(description: str | None) -> Namespace:
    parser = parser_for(description, "locomo", "notes")
    default = Path.home() / ".cache" / "engram-fitting"
    parser.add_argument("--cache", type=Path, default=default, help="a folder for the model and its embeddings")
    return parser.parse_args()


def main() -> None:
    options = options_for(__doc__)
    embedder = RememberingEmbedder(options.cache)
    lessons = Lessons(Encoder(embedder), load_locomo(options.locomo), load_notes(options.notes))
    embedder.save()
    weights = {
        "with_words": lessons.fit(),
        "without_words": lessons.fit(without=["late_interaction"]),
    }
    (options.json or WEIGHTS_FILE).write_text(json.dumps(weights, indent=2) + "\n")


if __name__ == "__main__":
    main()

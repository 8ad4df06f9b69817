from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[3] / "shared" / "samples" / "vectors"


def published(name):
    if not (FOLDER / name).exists():
        pytest.skip(f"The published vectors {name} are not beside the repository.")
    return FOLDER / name

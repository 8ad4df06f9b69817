"""The ranker's measurements. Each is named `signal.detail` and has a value for every memory of the pool."""

from typing import Any

from numpy.typing import NDArray

Measurements = dict[str, NDArray[Any]]

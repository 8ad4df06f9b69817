"""Arrays to and from SQL. psycopg would convert them an item at a time, which is twenty times slower."""

from collections.abc import Sequence

import numpy as np
import orjson
from numpy.typing import ArrayLike, NDArray


def halfvec(vector: ArrayLike) -> str:
    return orjson.dumps(np.ascontiguousarray(vector, np.float32), option=orjson.OPT_SERIALIZE_NUMPY).decode()


def halfvecs(sent: Sequence[bytes]) -> NDArray[np.float16]:
    """A row for each result of `halfvec_send`, whose first four bytes are a header."""
    width = len(sent[0]) // 2 if sent else 2
    return np.frombuffer(b"".join(sent), ">f2").reshape(-1, width)[:, 2:].astype(np.float16)


def bigints(values: ArrayLike) -> str:
    listed = orjson.dumps(np.ascontiguousarray(values, np.int64), option=orjson.OPT_SERIALIZE_NUMPY).decode()
    return f"{{{listed[1:-1]}}}"

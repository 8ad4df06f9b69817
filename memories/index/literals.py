"""Arrays as SQL literals. psycopg would convert them an item at a time, which is twenty times slower."""

import numpy as np
import orjson
from numpy.typing import ArrayLike


def halfvec(vector: ArrayLike) -> str:
    return orjson.dumps(np.ascontiguousarray(vector, np.float32), option=orjson.OPT_SERIALIZE_NUMPY).decode()


def bigints(values: ArrayLike) -> str:
    listed = orjson.dumps(np.ascontiguousarray(values, np.int64), option=orjson.OPT_SERIALIZE_NUMPY).decode()
    return f"{{{listed[1:-1]}}}"

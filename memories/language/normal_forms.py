"""Unicode normalization in linear time."""

import re
import unicodedata
from typing import Literal

_RUN_OF_MARKS = re.compile(r"(?:[^\w\s\x00-\x7f]|[\uff9e\uff9f]){30}")
_GRAPHEME_JOINER = "\u034f"


def normalize(form: Literal["NFC", "NFD", "NFKC", "NFKD"], text: str) -> str:
    """Sorting combining marks takes quadratic time, so long runs are broken up as Unicode's stream-safe format does."""
    if text.isascii():
        return text
    return unicodedata.normalize(form, _RUN_OF_MARKS.sub(rf"\g<0>{_GRAPHEME_JOINER}", text))

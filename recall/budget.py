"""Counting tokens without knowing the caller's model."""

import re

# Common tokenizers give a token to a short word, to a mark or a line break, to two or three digits, and to a character
# of most other scripts. Counting this way errs high, so a budget holds for them too.
_TOKEN = re.compile(r"[A-Za-z]{1,5}|[0-9]{1,2}|[^ ]")


def count_tokens(text: str) -> int:
    wide = 0 if text.isascii() else sum(character >= "\u2e80" for character in text)
    return max(len(_TOKEN.findall(text)) + wide, -(-len(text) // 4))

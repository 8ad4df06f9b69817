"""Notes as JSON Lines, or as a JSON list."""

from collections.abc import Iterator

from porting.formats.columns import TEXT, Notes, plain_name
from porting.formats.file import File
from porting.formats.json_rows import json_rows
from porting.records import Record

NAME = "JSON Lines"


def recognize(file: File) -> bool:
    # ChatGPT's zip has ratings of its answers, with a `content`.
    is_feedback = {"conversation_id", "rating"} <= file.keys
    return any(plain_name(key) in TEXT for key in file.keys) and not is_feedback


def read(file: File) -> Iterator[Record]:
    return iter(Notes(file, json_rows))

"""Options and files as people really type and save them."""

import codecs
import re
import sys
from datetime import UTC, datetime, timedelta
from typing import Any, BinaryIO

import click

MAX_INPUT_BYTES = 32 * 2**20
_UNITS = {
    1: ("s", "sec", "second"),
    60: ("m", "min", "minute"),
    3600: ("h", "hr", "hour"),
    86_400: ("d", "day"),
    604_800: ("w", "wk", "week"),
}
_SECONDS = {spelling: size for size, names in _UNITS.items() for name in names for spelling in (name, f"{name}s")}
del _SECONDS["ms"]
_SPAN = r"(\d{1,6}(?:\.\d{1,6})?) ?([a-z]+) ?"


def choice(*values: str) -> click.Choice[str]:
    return click.Choice(values, case_sensitive=False)


EXPOSURE = choice("private", "context", "project")
MEMORY_TYPE = choice("behavioral", "terminological", "procedural", "architectural", "episodic")
ABILITIES = ("recall", "write", "share", "accept", "erase", "approve")


def seconds_in(text: str) -> int | None:
    text = text.strip().lower()
    spans = re.findall(_SPAN, text) if re.fullmatch(f"(?:{_SPAN}){{1,5}}", text) else []
    if not spans or any(unit not in _SECONDS for _, unit in spans):
        return None
    return round(sum(float(amount) * _SECONDS[unit] for amount, unit in spans))


class Duration(click.ParamType[int]):
    name = "duration"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        return seconds_in(value) or self.fail("Give a length of time, such as 90s, 10m, 2h or 7d.", param, ctx)


class Moment(click.ParamType[datetime]):
    """A date, a time, or a length of time from now: ahead, or with `past` behind. A time with no offset is local."""

    name = "when"

    def __init__(self, *, past: bool = False) -> None:
        self.direction = -1 if past else 1

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> datetime:
        try:
            if seconds := seconds_in(value):
                return (datetime.now(UTC) + timedelta(seconds=seconds * self.direction)).astimezone()
            moment = datetime.fromisoformat(value.strip().upper().replace("/", "-"))
            return moment if moment.tzinfo else moment.astimezone()
        except (ValueError, OverflowError):
            self.fail("Give a length of time (10m, 7d), a date (2031-05-24) or a time (2031-05-24T09:30).", param, ctx)


def listed(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> list[str]:
    """A callback for a repeatable option, so that `a,b` counts as two."""
    return [part.strip() for value in values for part in value.split(",") if part.strip()]


def words_or_input(words: tuple[str, ...], what: str) -> str:
    if words and words != ("-",):
        return " ".join(words)
    if not words and sys.stdin.isatty():
        raise click.UsageError(f"Give the {what} as an argument, or pipe it in.")
    return read_text(sys.stdin.buffer).strip("\n")


def read_text(stream: BinaryIO) -> str:
    raw = stream.read(MAX_INPUT_BYTES + 1)
    if len(raw) > MAX_INPUT_BYTES:
        raise click.ClickException(f"The input is larger than {MAX_INPUT_BYTES // 2**20} MB.")
    encoding = "utf-16" if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    try:
        return raw.decode(encoding).replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        raise click.ClickException(f"The input is not UTF-8 text (at byte {error.start}). Save it as UTF-8.") from None

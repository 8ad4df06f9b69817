"""Times as programs, spreadsheets and people write them. One without an offset is UTC."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from dateutil import parser

from porting.formats.skipping import Skip

_NUMERIC_DATE = re.compile(r"(?<![\w/.:-])(\d\d?)([/.-]) ?(\d\d?)\2 ?(?:\d{4}|\d\d)(?!\d)")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
# dateutil reads GMT+2 as POSIX does: two hours west. And JavaScript adds the zone's name in brackets.
_AROUND_OFFSET = re.compile(r"(?:GMT|UTC)(?=[+-]\d)|\(.*\)$")
_ZONES = {"UTC": 0, "GMT": 0, "Z": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9}
_ZONES |= {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_LONGEST = 80


class AmbiguousDate(Skip):
    pass


def read_time(value: object, order: str = "") -> datetime | None:
    spelled = "" if value is None else " ".join(str(value)[:_LONGEST].split())
    if not spelled:
        return None
    with suppress(ValueError, OverflowError, OSError):
        at = _iso(spelled) or _counted(spelled) or _worded(spelled, order)
        if 1000 <= at.year <= 9000 and abs(at.utcoffset() or timedelta()) < timedelta(hours=16):
            return at if at.tzinfo else at.replace(tzinfo=UTC)
    raise Skip("Its date cannot be read. Write it like 2024-03-31, with a time if you wish.", spelled)


def time_if_any(value: object) -> datetime | None:
    """For a message, which can take the time of the one before it."""
    with suppress(Skip):
        return read_time(value)
    return None


def order_shown_by(value: object) -> str:
    """The order, if a date like 31/01/2024 leaves no doubt. Only day-first countries write dots."""
    date = _NUMERIC_DATE.search(str(value)[:_LONGEST])
    if not date:
        return ""
    return "mdy" if int(date[3]) > 12 else "dmy" if int(date[1]) > 12 or date[2] == "." else ""


def _iso(spelled: str) -> datetime | None:
    # Longer runs of digits are seconds since 1970, though some would pass for a date and an hour.
    if not _NUMBER.fullmatch(spelled) or (len(spelled) == 8 and spelled.isdigit()):
        with suppress(ValueError):
            return datetime.fromisoformat(spelled.upper())
    return None


def _counted(spelled: str) -> datetime | None:
    if not _NUMBER.fullmatch(spelled):
        return None
    number = float(spelled.replace(",", "."))
    if 10_000 < number < 100_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    for per_second in (1, 10**3, 10**6, 10**9):
        if 10**8 <= number / per_second < 10**10:
            return datetime.fromtimestamp(number / per_second, UTC)
    raise ValueError


def _worded(spelled: str, order: str) -> datetime:
    date = _NUMERIC_DATE.search(spelled)
    order = (order or order_shown_by(spelled)) if date else ""
    if date and not order and int(date[1]) != int(date[3]):
        raise AmbiguousDate("Its date could have the day or the month first.", spelled)
    if date and int(date[3 if order == "dmy" else 1]) > 12:
        raise ValueError
    plain = _AROUND_OFFSET.sub("", spelled)
    # dateutil fills in what is missing from a default, so two defaults show whether anything was.
    one, other = (
        parser.parse(plain, default=datetime(2000 + 4 * n, n, n), dayfirst=order == "dmy", tzinfos=_zone)  # noqa: DTZ001
        for n in (1, 3)
    )
    if one != other:
        raise ValueError
    return one


def _zone(name: str | None, offset: int | None) -> int:
    if offset is None and name and name not in _ZONES:
        raise ValueError
    return _ZONES.get(name or "", 0) * 3600 if offset is None else offset

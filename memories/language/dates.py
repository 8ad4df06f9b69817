"""Find the days that a text speaks of."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from memories.language import date_phrases
from memories.language.date_phrases import COUNT, FORMS, UNIT, Form, Phrase, any_of
from memories.language.day_spans import DAYS_IN, Span, calendar_unit, days, months, possible, share, weekday_from
from memories.language.english.calendar_words import WEEKDAYS

_TRIGGER = re.compile(r"[a-z]+|0")
_ALL_DIGITS_ZERO = str.maketrans("123456789", "0" * 9)
_PART = re.compile(
    r"\b(?:(?P<third>early|mid|late|(?:beginning|start|middle|end) of)(?: in)?(?: the)?"
    r"|(?P<nth>first|second|third|fourth|last|final|1st|2nd|3rd|4th) (?P<unit>weekend|week|half|day) (?:of|in)"
    r"|(?P<week>week) of)[ -]$"
)
_THIRDS = {"early": 0, "beginning of": 0, "start of": 0, "mid": 1, "middle of": 1, "late": 2, "end of": 2}
_OFFSET = re.compile(rf"\b(?:{COUNT} {UNIT}|(?P<weekday>{any_of(WEEKDAYS)})) (?P<side>before|after) (?:the )?$")
_RANGE_JOINT = re.compile(r" ?[-–] ?| (?:to|until|till|through) (?:the )?")
_BOUND = re.compile(r"\b(?:since|until|till|before|after|by) (?:the )?$")
_LONGEST_PREFIX = 40


@dataclass(frozen=True, slots=True)
class Period:
    start: datetime
    end: datetime  # Exclusive.


@dataclass(slots=True)
class _Mention:
    start: int
    end: int
    readings: list[Span]

    phrase: Phrase


def find_periods(text: str, anchor: datetime) -> list[Period]:
    """Every reading of every date in `text`, said at `anchor`, as whole days in the anchor's time zone."""
    spans = dict.fromkeys(span for mention in _mentions(text, anchor) for span in mention.readings)
    zone = anchor.tzinfo or UTC
    return [Period(*(datetime.combine(day, time.min, zone) for day in span)) for span in spans]


def event_time(text: str, anchor: datetime) -> datetime:
    """When the thing told happened: the anchor, unless the text names one time that was over by then.

    A plan or a deadline has not happened, so its time is that of the telling.
    """
    mentions = _mentions(text, anchor)
    spans = {span for mention in mentions for span in mention.readings}
    if len(spans) != 1 or _BOUND.search(_prefix(mentions[0])):
        return anchor
    span = spans.pop()
    if span.end > anchor.date():
        return anchor
    # "Two weeks ago" reads as a period around the day that is meant.
    is_around = mentions[0].phrase["count"] and not mentions[0].phrase["step"]
    return datetime.combine(span.start + timedelta(span.length // 2 if is_around else 0), anchor.timetz())


def _mentions(text: str, anchor: datetime) -> list[_Mention]:
    text = " ".join(text.lower().split())
    words = set(_TRIGGER.findall(text.translate(_ALL_DIGITS_ZERO)))
    mentions = []
    taken = bytearray(len(text))
    for form in FORMS:
        if form.triggers.isdisjoint(words):
            continue
        for match in form.pattern.finditer(text):
            start, end = match.span()
            if not any(taken[start:end]) and (mention := _read(form, Phrase(match, anchor))):
                taken[start:end] = b"\1" * (end - start)
                mentions.append(mention)
    return _join_ranges(sorted(mentions, key=lambda mention: mention.start))


def _read(form: Form, phrase: Phrase) -> _Mention | None:
    with suppress(ValueError, OverflowError):  # No such day, or one beyond the calendar's ends.
        if readings := form.read(phrase):
            mention = _Mention(*phrase.match.span(), readings, phrase)
            for pattern, modify in ((_PART, _part), (_OFFSET, _offset)):
                if found := pattern.search(_prefix(mention)):
                    mention.readings = [modify(span, found) for span in mention.readings]
                    mention.start -= len(found[0])
            # The first and last days of the calendar cannot be converted to every time zone.
            return mention if all(span.start.year > 1 for span in mention.readings) else None
    return None


def _prefix(mention: _Mention) -> str:
    return mention.phrase.match.string[max(0, mention.start - _LONGEST_PREFIX) : mention.start]


def _part(span: Span, found: re.Match[str]) -> Span:
    """As in "early March" and "the first week of June"."""
    if found["week"]:
        return calendar_unit(span.start, "week", 0) if span.length == 1 else span
    if found["third"]:
        return share(span, _THIRDS[found["third"]], 3)
    index = -1 if found["nth"] in ("last", "final") else date_phrases.ordinal(found["nth"]) - 1
    if found["unit"] == "half":
        return share(span, index % 2, 2)
    size = DAYS_IN[found["unit"]]
    part = days((span.end if index < 0 else span.start) + timedelta(index * size), size)
    return days(weekday_from(part.end, WEEKDAYS["saturday"], -1).start, 2) if found["unit"] == "weekend" else part


def _offset(span: Span, found: re.Match[str]) -> Span:
    """As in "the Friday before 8 May" and "two days after 8 May"."""
    direction = -1 if found["side"] == "before" else 1
    edge = span.start if direction < 0 else span.end - timedelta(1)
    if found["weekday"]:
        return weekday_from(edge, WEEKDAYS[found["weekday"]], direction)
    count = date_phrases.count_range(found["count"])[0]
    if found["unit"] == "week":
        return days(edge + timedelta(-7 * count if direction < 0 else 7 * count - 6), 7)
    if found["unit"] == "weekend" and direction > 0 and edge.weekday() < 5:
        count -= 1
    return calendar_unit(edge, found["unit"], direction * count)


def _join_ranges(mentions: list[_Mention]) -> list[_Mention]:
    joined: list[_Mention] = []
    for mention in mentions:
        if joined and (span := _range(joined[-1], mention)):
            joined[-1].readings, joined[-1].end = [span], mention.end
        else:
            joined.append(mention)
    return joined


def _range(first: _Mention, last: _Mention) -> Span | None:
    joint = first.phrase.match.string[first.end : last.start]
    is_range = _RANGE_JOINT.fullmatch(joint) or (joint == " and " and _prefix(first).endswith("between "))
    if not (is_range or joint in (" and ", " or ")) or len(first.readings) > 1 or len(last.readings) > 1:
        return None
    end = last.readings[0].end
    if first.phrase["month"] and not first.phrase["year"] and (is_range or last.phrase["year"]):
        first.readings = [_latest_before(first.readings[0], end)]  # "May and June 2021" writes the year once.
    start = first.readings[0].start
    return Span(start, end) if is_range and start < end else None


def _latest_before(span: Span, end: date) -> Span:
    def in_year(year: int) -> Span:
        start = span.start.replace(year=year)
        return months(year, start.month) if span == months(span.start.year, start.month) else days(start, span.length)

    candidates = possible(in_year, range(max(2, end.year - 1), end.year + 1))
    return max((candidate for candidate in candidates if candidate.start < end), default=span)

"""The ways to write a date: each is a pattern, and a function that gives the days it can mean."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from memories.language.day_spans import DAYS_IN, Span, calendar_unit, days, months, nearest, possible, weekday_from
from memories.language.english import calendar_words as calendar
from memories.language.english import grammar
from memories.language.english.lexicon import look_up

_REACH = 80  # How many characters around a phrase can bear on its meaning.
_WORD = re.compile(r"[a-z]+")
_SENTENCE_STOP = re.compile(r"[.!?]\s|\n")
_IDENTIFIER_START = re.compile(r"[a-z]-$")
_NEXT_WORD = re.compile(r" ([a-z]+)")
_DATE_PREPOSITIONS = grammar.words("in on of since during until till by from before after through between and to for")


def any_of(words: Iterable[str]) -> str:
    return "(?:" + "|".join(sorted(words, key=lambda word: (-len(word), word))) + ")"


_MONTH = rf"(?P<month>{any_of(calendar.MONTHS)})(?![a-z_])"
_ORDINAL = rf"(?:(?:twenty|thirty)[ -])?{any_of(calendar.ORDINALS)}"
_DAY = rf"(?P<day>\d\d?(?:st|nd|rd|th)?|{_ORDINAL})"
_LAST_DAY = r"(?:(?: ?[-–] ?| to | and )(?P<last_day>\d\d?)(?:st|nd|rd|th)?)?"
_YEAR = r"(?P<year>(?:1[6-9]|2[01])\d\d|['’]\d\d|(?<=-)\d\d|(?:last|this|next) year)(?![\d:]|[.,]\d)"
_OF_YEAR = rf"(?:\.?(?:, ?| of | in |[ /-])?{_YEAR})?"
_WEEKDAY = rf"(?P<weekday>{any_of(calendar.WEEKDAYS)})\b"
_ON_WEEKDAY = rf"(?:{_WEEKDAY}\.?,? (?:the )?)?"
_STEP = rf"(?P<step>{any_of(calendar.STEPS)})"
_NUMBER_ENDS = r"(?![\w%/]|[.,:-]\d)"
COUNT = rf"(?:a )?(?P<count>\d{{1,3}}|{any_of(calendar.COUNTS)})(?: of)?"
UNIT = rf"(?P<unit>{any_of(DAYS_IN)})s?\b"


@dataclass(frozen=True, slots=True)
class Phrase:
    match: re.Match[str]  # In the lower-cased text.
    anchor: datetime

    def __getitem__(self, group: str) -> str:
        return self.match.groupdict().get(group) or ""

    @property
    def today(self) -> date:
        return self.anchor.date()

    @property
    def before(self) -> str:
        return self.match.string[max(0, self.match.start() - _REACH) : self.match.start()]

    @property
    def previous_word(self) -> str:
        return self.before.rstrip(" -").rpartition(" ")[2]

    @property
    def next_word(self) -> str:
        found = _NEXT_WORD.match(self.match.string, self.match.end())
        return found[1] if found else ""

    @property
    def counts_something(self) -> bool:
        word = look_up(self.next_word)
        return self.next_word in calendar.UNITS - {"am", "pm"} or (word.form == "s" and word.is_mostly_noun)

    @property
    def direction(self) -> int:
        """1 if the sentence looks ahead, -1 if it looks back, 0 if it does not tell."""
        after = self.match.string[self.match.end() : self.match.end() + _REACH]
        words = _WORD.findall(f"{_SENTENCE_STOP.split(self.before)[-1]} {_SENTENCE_STOP.split(after)[0]}")
        if not calendar.PAST_CUES.isdisjoint(words):
            return -1
        if not calendar.FUTURE_CUES.isdisjoint(words):
            return 1
        for previous, word in zip(["", *words], words, strict=False):
            if look_up(word).form == "ed" and previous not in grammar.BE and self.previous_word != "to":
                return -1
        return 0

    def in_its_year(self, make: Callable[[int], Span]) -> list[Span]:
        """`make` applied to the year that is written, or else to the likeliest one."""
        if self["year"]:
            return [make(self.year)]
        step = calendar.STEPS.get(self["step"], 0)
        spans = possible(make, range(self.today.year - 2, self.today.year + 2))
        if step:
            return nearest([span for span in spans if not span.start <= self.today < span.end], self.today, step)
        return nearest(spans, self.today, 0 if self["step"] else self.direction)

    @property
    def year(self) -> int:
        written = self["year"].lstrip("'’")
        if not written.isdigit():
            return self.today.year + calendar.STEPS[written.split()[0]]
        if len(written) > 2:
            return int(written)
        latest = self.today.year + 20
        return latest - (latest - int(written)) % 100


Reader = Callable[[Phrase], list[Span]]


@dataclass(frozen=True, slots=True)
class Form:
    triggers: frozenset[str]  # The pattern is tried only on a text with one of these words; "0" is any number.
    pattern: re.Pattern[str]
    read: Reader


# Where two overlap, the earlier one wins. Stacked decorators register from the bottom up.
FORMS: list[Form] = []


def _form(triggers: Iterable[str], pattern: str) -> Callable[[Reader], Reader]:
    def register(read: Reader) -> Reader:
        FORMS.append(Form(frozenset(triggers), re.compile(rf"(?<![\w/#$€£.=])(?:{pattern})", re.ASCII), read))
        return read

    return register


def count_range(written: str) -> tuple[int, int]:
    return calendar.COUNTS.get(written) or (int(written), int(written))


def ordinal(written: str) -> int:
    if written[0].isdigit():
        return int(written.rstrip("stndrh"))
    return sum(calendar.ORDINALS.get(word) or grammar.NUMBER_WORDS[word] for word in _WORD.findall(written))


@_form("0", r"\d{4}-\d\d-\d\d[t ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:z|[+-]\d\d:?\d\d)\b")
def _instant(phrase: Phrase) -> list[Span]:
    return [days(datetime.fromisoformat(phrase.match[0].upper()).astimezone(phrase.anchor.tzinfo).date())]


@_form("0", r"(?P<year>[12]\d{3})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)(?![\da-su-z]|\.\d)")
@_form("0", r"(?P<year>[12]\d{3})[年년] ?(?P<month>\d\d?)[月월](?: ?(?P<day>\d\d?)[日号일])?")
@_form("0", rf"(?P<year>(?:19|20)\d\d)-(?P<month>0\d|1[012]){_NUMBER_ENDS}")
@_form("0", rf"(?P<month>0\d|1[012])/(?P<year>(?:19|20)\d\d){_NUMBER_ENDS}")
def _year_first(phrase: Phrase) -> list[Span]:
    if phrase.previous_word in calendar.VERSION_WORDS or _IDENTIFIER_START.search(phrase.before):
        return []
    first = date(phrase.year, int(phrase["month"]), int(phrase["day"] or 1))
    return [days(first) if phrase["day"] else months(first.year, first.month)]


@_form("0", rf"{_ON_WEEKDAY}(?P<a>\d\d?)(?P<mark>[-/.])(?P<b>\d\d?)(?P=mark)(?P<year>[12]\d{{3}}|\d\d){_NUMBER_ENDS}")
@_form("0", rf"{_ON_WEEKDAY}(?P<a>\d\d?)(?P<mark>/)(?P<b>\d\d?){_NUMBER_ENDS}")
def _day_and_month_in_digits(phrase: Phrase) -> list[Span]:
    is_announced = phrase["weekday"] or phrase.previous_word in calendar.DAY_PREPOSITIONS
    if not phrase["year"]:
        is_fraction = phrase.next_word == "of" or phrase.counts_something or phrase.match[0] == "24/7"
        if is_fraction or not is_announced:
            return []
    elif len(phrase["year"]) == 2 and phrase["mark"] != "/":
        if not is_announced or len(phrase["a"] + phrase["b"]) < 4:  # As likely a version.
            return []
    elif phrase.previous_word in calendar.VERSION_WORDS:
        return []
    a, b = int(phrase["a"]), int(phrase["b"])
    day_first, month_first = _day_if_real(phrase, b, a), _day_if_real(phrase, a, b)
    # Those who write dots put the day first.
    readings = day_first if day_first and phrase["mark"] == "." else sorted({*day_first, *month_first})
    return [day for day in readings if day.start.weekday() == calendar.WEEKDAYS.get(phrase["weekday"])] or readings


def _day_if_real(phrase: Phrase, month: int, day: int) -> list[Span]:
    try:
        return phrase.in_its_year(lambda year: days(date(year, month, day)))
    except ValueError:
        return []


@_form(
    calendar.MONTHS, rf"{_ON_WEEKDAY}{_MONTH}(?:\.? (?:the )?|-){_DAY}{_LAST_DAY}(?![\w%]|[.:]\d|,\d{{3}}\b){_OF_YEAR}"
)
@_form(
    calendar.MONTHS,
    rf"{_ON_WEEKDAY}(?<!:){_DAY}{_LAST_DAY}(?: of |\. |[ /-])?{_MONTH}{_OF_YEAR}(?! \d\d?(?:st|nd|rd|th|,))",
)
def _day_of_named_month(phrase: Phrase) -> list[Span]:
    if not phrase["year"] and (_is_verb(phrase) or (phrase.match[0][-1].isdigit() and _counts_units(phrase))):
        return []
    month, first = calendar.MONTHS[phrase["month"]], ordinal(phrase["day"])
    last = max(first, int(phrase["last_day"] or 0))
    return phrase.in_its_year(lambda year: Span(date(year, month, first), days(date(year, month, last)).end))


def _counts_units(phrase: Phrase) -> bool:
    return phrase.counts_something and not look_up(phrase.next_word).can_be_verb


def _is_verb(phrase: Phrase) -> bool:
    """As in "these 2 may fail", "we may first ask" and "they march 20 miles"."""
    if phrase["month"] not in ("may", "march") or phrase.previous_word in _DATE_PREPOSITIONS:
        return False
    following = look_up(phrase.next_word)
    is_bare_verb = (following.can_be_verb and not following.form) or phrase.next_word in calendar.AFTER_MODAL
    return is_bare_verb or phrase.previous_word in grammar.SUBJECT_PRONOUNS | grammar.MODALS


@_form(calendar.MONTHS, rf"(?:{_STEP} )?{_MONTH}{_OF_YEAR}")
def _month(phrase: Phrase) -> list[Span]:
    if phrase["year"] and phrase["month"] in ("may", "march") and phrase.previous_word in grammar.SUBJECT_PRONOUNS:
        return []
    if not phrase["year"] and phrase["month"] in calendar.AMBIGUOUS_MONTHS:
        is_announced = phrase["step"] or phrase.previous_word in calendar.MONTH_PREPOSITIONS
        is_possessive = phrase.match.string.startswith(("'s", "’s"), phrase.match.end())
        if not is_announced or is_possessive or (phrase["step"] == "this" and _is_verb(phrase)):
            return []
    return phrase.in_its_year(lambda year: months(year, calendar.MONTHS[phrase["month"]]))


@_form(calendar.SEASONS, rf"(?:{_STEP} )?(?P<season>{any_of(calendar.SEASONS)})\b{_OF_YEAR}")
def _season(phrase: Phrase) -> list[Span]:
    is_announced = phrase.before.endswith(("in ", "in the ", "during ", "during the ", "over the ", "early ", "late "))
    is_alone = not look_up(phrase.next_word).is_mostly_noun
    if not (phrase["year"] or phrase["step"] or (is_announced and is_alone)):
        return []
    first = calendar.SEASONS[phrase["season"]]
    spans = phrase.in_its_year(lambda year: months(year, first, 3))
    # A year has a winter at each end.
    return [months(phrase.year, 0, 3), *spans] if first == 12 and phrase["year"] else spans


@_form(["q", "h"], r"(?:(?P<year>20\d\d)[ -]?)(?P<size>[qh])(?P<index>[1-4])\b")
@_form(["q", "h"], rf"(?P<size>[qh])(?P<index>[1-4])\b{_OF_YEAR}")
@_form(["quarter"], rf"(?P<index>first|second|third|fourth|1st|2nd|3rd|4th) quarter\b{_OF_YEAR}")
def _quarter_or_half(phrase: Phrase) -> list[Span]:
    size, index = 6 if phrase["size"] == "h" else 3, ordinal(phrase["index"])
    if size == 6 and (index > 2 or not phrase["year"]):
        return []
    return phrase.in_its_year(lambda year: months(year, (index - 1) * size + 1, size))


@_form(
    "0",
    rf"(?:from|between|in|during) (?P<year>(?:19|20)\d\d)(?: ?[-–] ?| to | and )(?P<last>(?:19|20)\d\d){_NUMBER_ENDS}",
)
def _years(phrase: Phrase) -> list[Span]:
    """Not beyond the near future, since limits too are raised "from 2000 to 2048"."""
    last = int(phrase["last"])
    is_likely = phrase.year < last <= phrase.today.year + 10 and not phrase.counts_something
    return [months(phrase.year, 1, 12 * (last - phrase.year + 1))] if is_likely else []


@_form("0", rf"(?P<year>(?:19|20)\d\d){_NUMBER_ENDS}")
def _year(phrase: Phrase) -> list[Span]:
    is_announced = phrase.previous_word in calendar.YEAR_PREPOSITIONS or calendar.BEFORE_YEAR.search(phrase.before)
    # "In 2022 prices rose" names a year; "in 2000 steps" and "in 2048 files" count.
    is_likely = phrase.year != 2000 and phrase.year <= phrase.today.year + 10
    is_count = phrase.next_word in calendar.UNITS or (not is_likely and look_up(phrase.next_word).form == "s")
    return [months(phrase.year, 1, 12)] if is_announced and not is_count else []


@_form({name.split()[-1] for name in calendar.NAMED_DAYS}, rf"{any_of(calendar.NAMED_DAYS)}\b")
def _named_day(phrase: Phrase) -> list[Span]:
    is_last_of_several = phrase.match[0] == "last night" and phrase.previous_word in grammar.DETERMINERS
    return [] if is_last_of_several else [calendar_unit(phrase.today, "day", calendar.NAMED_DAYS[phrase.match[0]])]


def _steps_away(phrase: Phrase, direction: int) -> list[Span]:
    unit, counts = phrase["unit"], count_range(phrase["count"])
    if unit in ("week", "fortnight"):  # People round: "two weeks ago" is the week around that day.
        ends = [days(phrase.today + timedelta(direction * count * DAYS_IN[unit] - 3), 7) for count in counts]
    else:
        ends = [calendar_unit(phrase.today, unit, direction * count) for count in counts]
    return [Span(min(ends).start, max(ends).end)]


@_form(["ago"], r"half a year ago\b")
def _half_a_year_ago(phrase: Phrase) -> list[Span]:
    return [calendar_unit(phrase.today, "month", -6)]


@_form(["ago", "back"], rf"{COUNT} {UNIT} (?:ago|back)\b")
def _ago(phrase: Phrase) -> list[Span]:
    return _steps_away(phrase, -1)


@_form(["now"], rf"{COUNT} {UNIT} from now\b")
def _from_now(phrase: Phrase) -> list[Span]:
    return _steps_away(phrase, 1)


_UNIT_WORDS = [unit + ending for unit in DAYS_IN for ending in ("", "s")]


@_form(_UNIT_WORDS, rf"in (?!the){COUNT} {UNIT}")
def _in_a_while(phrase: Phrase) -> list[Span]:
    """Only ahead: "built it in two weeks" is a duration."""
    return _steps_away(phrase, 1) if phrase.direction > 0 else []


@_form(_UNIT_WORDS, rf"(?P<step>last|past|next|coming) {COUNT} {UNIT}(?! of)")
@_form(_UNIT_WORDS, r"(?<=the )(?P<step>last|past) (?P<unit>week|month|year)\b(?! of)")
def _stretch(phrase: Phrase) -> list[Span]:
    length = count_range(phrase["count"] or "a")[1] * DAYS_IN[phrase["unit"]]
    return [days(phrase.today - timedelta(length if calendar.STEPS[phrase["step"]] < 0 else 0), length + 1)]


@_form(calendar.WEEKDAYS, rf"{_WEEKDAY},? (?:of )?{_STEP} week\b")
@_form(calendar.WEEKDAYS, rf"{_STEP} week,? (?:on )?{_WEEKDAY}")
def _weekday_of_week(phrase: Phrase) -> list[Span]:
    monday = calendar_unit(phrase.today, "week", calendar.STEPS[phrase["step"]]).start
    return [days(monday + timedelta(calendar.WEEKDAYS[phrase["weekday"]]))]


@_form(_UNIT_WORDS, rf"{_STEP} (?P<unit>weekend|week|month|quarter|year)\b(?! of\b)")
def _neighbouring_unit(phrase: Phrase) -> list[Span]:
    step = calendar.STEPS[phrase["step"]]
    if phrase["unit"] == "weekend" and phrase.today.weekday() < 5:
        if "coming" in phrase["step"]:
            step = 0
        elif phrase["step"] == "this" and phrase.direction < 0:
            step = -1
    return [calendar_unit(phrase.today, phrase["unit"], step)]


@_form(["other"], r"the other (?:day|night)\b")
def _the_other_day(phrase: Phrase) -> list[Span]:
    return [days(phrase.today - timedelta(7), 7)]


@_form(calendar.WEEKDAYS, rf"(?:{_STEP} )?{_WEEKDAY}(?! (?:of|before|after)\b)")
def _weekday(phrase: Phrase) -> list[Span]:
    weekday, step = calendar.WEEKDAYS[phrase["weekday"]], calendar.STEPS.get(phrase["step"], 0)
    is_short = phrase["weekday"] not in calendar.WEEKDAY_NAMES
    if phrase.previous_word in ("every", "each", "a", "any", "other") or (is_short and not step):
        return []
    if step:
        return [weekday_from(phrase.today, weekday, step)]
    if weekday == phrase.today.weekday():
        return [days(phrase.today)]
    direction = phrase.direction or (1 if phrase["step"] else 0)
    return [weekday_from(phrase.today, weekday, way) for way in ((direction,) if direction else (-1, 1))]

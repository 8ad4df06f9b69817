from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from memories.language.dates import Period, event_time, find_periods

WEDNESDAY = datetime(2023, 5, 24, 15, 30, tzinfo=UTC)


def first_and_last_days(text, anchor=WEDNESDAY):
    return [f"{period.start.date()} {period.end.date() - timedelta(1)}" for period in find_periods(text, anchor)]


@pytest.mark.parametrize(
    "text",
    [
        *("8 May 2023", "May 8th", "May 8, 2023", "MAY 8,2023", "the 8th of may", "Mon, 8 May", "May the eighth"),
        *("2023-05-08", "2023/5/8", "08.05.2023", "on 08.05.23", "08-May-23", "8May2023", "8. May 2023", "May\xa08"),
        *("2023-05-08T10:00:00Z", "会议在2023年5月8日", "Monday 5/8/23", "at 10:30 May 8", "room 12 May 8th"),
    ],
)
def test_one_day_in_many_spellings(text):
    assert first_and_last_days(text) == ["2023-05-08 2023-05-08"]


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("May 2023", "2023-05-01 2023-05-31"),
        ("in 2022", "2022-01-01 2022-12-31"),
        ("summer 2021", "2021-06-01 2021-08-31"),
        ("Q3", "2023-07-01 2023-09-30"),
        ("Q4 2021", "2021-10-01 2021-12-31"),
        ("the first week of June", "2023-06-01 2023-06-07"),
        ("early March", "2023-03-01 2023-03-10"),
        ("what did she do in October?", "2022-10-01 2022-10-31"),
        ("we will go in October", "2023-10-01 2023-10-31"),
        ("8-10 May", "2023-05-08 2023-05-10"),
        ("between August 11 and August 15 2021", "2021-08-11 2021-08-15"),
        ("the Friday before 8 May 2023", "2023-05-05 2023-05-05"),
        ("the week before 8 May 2023", "2023-05-01 2023-05-07"),
        ("25/12/2022", "2022-12-25 2022-12-25"),
        ("from 2019 to 2021", "2019-01-01 2021-12-31"),
        ("half a year ago", "2022-11-01 2022-11-30"),
        ("yesterday", "2023-05-23 2023-05-23"),
        ("last night", "2023-05-23 2023-05-23"),
        ("the day before yesterday", "2023-05-22 2023-05-22"),
        ("last Friday", "2023-05-19 2023-05-19"),
        ("last Wednesday", "2023-05-17 2023-05-17"),
        ("I saw her on Monday", "2023-05-22 2023-05-22"),
        ("Tuesday last week", "2023-05-16 2023-05-16"),
        ("two weeks ago", "2023-05-07 2023-05-13"),
        ("3 days ago", "2023-05-21 2023-05-21"),
        ("next month", "2023-06-01 2023-06-30"),
        ("this weekend", "2023-05-27 2023-05-28"),
        ("last weekend", "2023-05-20 2023-05-21"),
        ("last summer", "2022-06-01 2022-08-31"),
        ("in the past 10 days", "2023-05-14 2023-05-24"),
        ("it is due in three days", "2023-05-27 2023-05-27"),
    ],
)
def test_a_phrase_gives_its_days(text, days):
    assert first_and_last_days(text) == [days]


def test_a_year_written_once_serves_both_months():
    assert first_and_last_days("in May and June 2021") == ["2021-05-01 2021-05-31", "2021-06-01 2021-06-30"]


def test_an_ambiguous_date_gives_both_readings():
    assert first_and_last_days("5/8/23") == ["2023-05-08 2023-05-08", "2023-08-05 2023-08-05"]


@pytest.mark.parametrize(
    "text",
    [
        *("port 2022", "Go 1.22.10", "Ubuntu 22.04.10", "version 2023.1.2", "10.1.20.23", "INC-2023-05", "$2,020"),
        *("in 2000 ms", "in 2048 files", "a limit of 2000", "3/4 of them", "open 24/7", "an h1 tag"),
        *("this may break", "these 2 may fail", "we may first ask", "they march 20 miles", "May I?", "I met April"),
        *("every Friday", "we sat in the sun", "prices fall", "written in Spring Boot", "built it in two weeks"),
        *("2023-02-31", "the last week of the project"),
    ],
)
def test_what_only_looks_like_a_date_is_none(text):
    assert find_periods(text, WEDNESDAY) == []


def test_days_are_those_of_the_anchors_time_zone():
    auckland = ZoneInfo("Pacific/Auckland")
    start, end = (datetime(2023, 5, day, tzinfo=auckland) for day in (24, 25))
    assert find_periods("yesterday", WEDNESDAY.astimezone(auckland)) == [Period(start, end)]


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("I ran yesterday", date(2023, 5, 23)),
        ("we met two weeks ago", date(2023, 5, 10)),
        ("signed on 8 May 2021", date(2021, 5, 8)),
    ],
)
def test_an_event_takes_the_day_that_is_told(text, day):
    assert event_time(text, WEDNESDAY) == datetime.combine(day, WEDNESDAY.timetz())


@pytest.mark.parametrize(
    "text",
    ["no date", "today", "on 3/4/22", "yesterday and last Friday", "it lapses on 30 November 2026", "here since 2019"],
)
def test_an_event_with_no_one_past_time_keeps_the_anchor(text):
    assert event_time(text, WEDNESDAY) == WEDNESDAY


@pytest.mark.parametrize("edge", [datetime.min, datetime.max])  # noqa: DTZ901
def test_anchors_at_the_ends_of_the_calendar_lose_only_what_lies_beyond(edge):
    anchor = edge.replace(tzinfo=ZoneInfo("Asia/Tokyo"))
    text = "yesterday, tomorrow, last year, next year, next Friday, last winter, 99 years ago, Q4, 8 May 2023"
    assert "2023-05-08 2023-05-08" in first_and_last_days(text, anchor)
    assert all(period.start.astimezone(UTC) < period.end.astimezone(UTC) for period in find_periods(text, anchor))

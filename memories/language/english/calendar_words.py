"""Words for times."""

import re

from memories.language.english.grammar import NUMBER_WORDS, words

MONTH_NAMES = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
MONTHS = {spelling: number for number, name in enumerate(MONTH_NAMES, 1) for spelling in (name, name[:3])} | {"sept": 9}
# Also a verb, an adjective or a first name.
AMBIGUOUS_MONTHS = words("may march april june august") | {name[:3] for name in MONTH_NAMES}
WEEKDAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
WEEKDAYS = {spelling: number for number, name in enumerate(WEEKDAY_NAMES) for spelling in (name, name[:3])} | {
    "tues": 1,
    "thur": 3,
    "thurs": 3,
}
# The first month of each, in the northern hemisphere.
SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
ORDINALS = {
    word: number
    for number, word in enumerate(
        (
            *("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"),
            *("eleventh", "twelfth", "thirteenth", "fourteenth", "fifteenth", "sixteenth", "seventeenth"),
            *("eighteenth", "nineteenth", "twentieth"),
        ),
        1,
    )
} | {"thirtieth": 30}
# The least and the most that a count can mean.
COUNTS = {word: (number, number) for word, number in NUMBER_WORDS.items()} | {
    "a": (1, 1),
    "an": (1, 1),
    "the": (1, 1),
    "couple": (2, 3),
    "few": (2, 5),
    "several": (3, 7),
}
NAMED_DAYS = {
    "day before yesterday": -2,
    "day after tomorrow": 2,
    "yesterday": -1,
    "last night": -1,
    "today": 0,
    "tonight": 0,
    "this morning": 0,
    "this afternoon": 0,
    "this evening": 0,
    "tomorrow": 1,
}
STEPS = {"last": -1, "past": -1, "previous": -1, "this past": -1, "this": 0, "next": 1, "coming": 1, "this coming": 1}
FUTURE_CUES = words("""
    will ll going gonna due scheduled planned planning plan plans upcoming next until till deadline expires starts
""")
PAST_CUES = words("was were did had been since ago")
UNITS = words("""
    ms s sec secs min mins h hr hrs am pm k m kb mb gb tb kib mib gib kg g mg ml l km cm mm ft lb lbs oz px rpm rps
    qps hz khz mhz ghz kbps mbps gbps kcal eur usd gbp chf jpy cad aud percent people x
""")
VERSION_WORDS = words("version release build v")
AFTER_MODAL = words("be not have also well still never or")
DAY_PREPOSITIONS = words("on by due until till since from before after dated")
MONTH_PREPOSITIONS = words("in of since during until till before after through between early mid late around")
YEAR_PREPOSITIONS = words("in since during until till before after throughout circa year early mid late")
# Words that come before a year only in these phrases: "a limit of 2000" has none.
BEFORE_YEAR = re.compile(r"\b(?:(?:end|start|beginning|middle|half|week|day|month|as|class) of) $")

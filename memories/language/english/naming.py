"""Words that tell a name from an ordinary word."""

from memories.language.english import calendar_words, grammar
from memories.language.english.grammar import words

TITLES = words("mr mrs ms mx dr prof sir aunt uncle")
ABBREVIATIONS = TITLES | words("e.g i.e vs cf st mt no fig approx inc ltd jr sr a.m p.m u.s u.k")
NEVER_NAMES = (
    grammar.CLOSED_CLASS
    | TITLES
    | calendar_words.UNITS
    | {*grammar.CONTRACTIONS, *calendar_words.WEEKDAYS, *calendar_words.MONTHS}
    | {f"{day}s" for day in calendar_words.WEEKDAY_NAMES}
    | words("""
    e.g i.e a.m p.m n/a w/o asap eod eta tbd todo aka q1 q2 q3 q4 h1 h2 today tomorrow yesterday dear til
""")
)
# Names in spite of being listed above, when they act like one: "Will owns billing", "April's laptop".
ALSO_FIRST_NAMES = words("will may april june august jan")
PLACE_PREFIXES = words("new north south east west saint lake mount fort port cape united")
WISHES = words("happy merry good best kind warm")
NAME_JOINERS = words("of de da del della di du van von der den la le bin al &")
# Only with its number is one of these a name: "room 101".
NUMBERED = words("""
    room gate floor building block suite apartment flat unit ward bay dock lab platform terminal route highway
    flight ticket issue bug pr order invoice case incident sprint phase chapter form port error rack node shard
    cluster
""")
KINDS_OF_THING = words("""
    api service svc server worker db database cluster host queue topic bucket repo gateway proxy daemon cache app
    job bot cli sdk ui web prod staging dev lib library package tool pipeline branch table namespace vendor team
    project
""")
NAMING_VERBS = words("called named codenamed nicknamed dubbed")
PREFIXES = words("""
    anti auto bi co counter cross de e eco ex extra half hyper inter intra mega micro mid mini multi neo non post
    pre pro pseudo re self semi sub super tri ultra un well
""")

"""Words that say how two statements bear on each other."""

from memories.language.cues import Cues
from memories.language.english.grammar import words

# Each line means about one thing. A word after "!" means the opposite.
_ALIKE = """
    like love enjoy adore fond !hate !dislike !detest !loathe
    allow permit ok okay fine acceptable welcome !forbid !ban !prohibit !disallow !bar
    enable activate !disable !deactivate
    require need must mandatory compulsory obligatory !optional
    keep retain retention store hold
    cost price fee charge
    limit cap maximum max ceiling quota
    minimum min least
    last lifetime duration expire expiry ttl valid
    live reside base
    own owner ownership maintain maintainer responsible
    lead head manage manager
    start begin
    end finish
    send deliver
    database db
    production prod
    repository repo
    approve approval approver review reviewer sign-off
    environment env
    configuration config
    documentation doc
    automatic automatically automate
    manual manually hand
    retry attempt
    deploy deployment
    favourite favorite
    colour color
    mum mom mother
    dad father
    job employer work
"""
MEANINGS = {word.lstrip("!"): line.split()[0] for line in _ALIKE.splitlines() for word in line.split()}
NEGATIVE_MEANINGS = frozenset(word[1:] for word in _ALIKE.split() if word.startswith("!"))
NEGATING_PREFIXES = words("a un in im non non- dis de")
SWITCH_STATES = {"on": "enable", "off": "disable"}
EMPTY_WORDS = words("""
    longer nowadays new previously formerly effective avoid rather correction today forward enough one ones
""")

# Verbs that add next to nothing to the words around them.
LIGHT_VERBS = words("use go get run happen take make set do come put sit stay give occur become say let turn")
LIGHT_PARTICIPLES = words("handled served")
# Verbs that report a change and leave it to other words to say of what.
CHANGE_VERBS = words("""
    move switch change migrate replace rename raise lower increase decrease reduce cut bump extend shorten upgrade
    downgrade update postpone reschedule relocate shift swap double halve triple tighten loosen relax revise convert
    supersede transfer reassign rewrite port push scale bring grow shrink rise hand drop lengthen widen slip delay
    defer rebuild rebrand renumber redirect consolidate promote demote trim boost
""")
# What follows one of these is over; so is what comes before it, if nothing follows.
ENDING_VERBS = words("""
    stop quit drop abandon retire remove deprecate cancel discontinue decommission ditch scrap sunset replace
    supersede leave sell lift archive kill shut disband revoke withdraw terminate resign uninstall swap delete end
""")
ENDED_STATES = words("gone deprecated archived retired discontinued cancelled canceled decommissioned")
CHANGE = Cues(
    """now, no longer, anymore, any more ^, instead, these days, nowadays, as of, (from|since) today, used to,
        after all, going forward, (took|taken|takes|taking) over, (up|down) from, down to,
        (went|gone|goes|going) (up|down), (put|turned) (the|it|up|down), went from,
        effective (from|immediately|today), ^ (update|correction|actually|previously|formerly), update ^,
        from (next|this), starting (next|this|today|in|on), (have a|has a|got a|the|our|my) new,
        since (last|yesterday|january|february|march|april|may|june|july|august|september|october),
        since (november|december), (since|after) the (rewrite|redesign|migration|move|upgrade|switch|merger|reorg),
        is gone, turned (on|off)"""
)
ADDITION = Cues("also, as well, in addition, additionally, another, (added|adds), alongside, a second, too ^")
DOUBT = Cues(
    """(might|maybe|perhaps|possibly|probably|whether|could|would),
        (considering|proposed|proposal|rumour|rumor|wish), thinking (of|about),
        (plan|plans|planning|hope|hopes|hoping|wants|want) to, not sure, ^ suppose"""
)
OUT_OF_USE = Cues("(is|are|was|were|been) (switched off|turned off|shut down|dead|history|no more|obsolete) ^")
RULE_FOR_ANYONE = Cues("you (need|must|have to|can|should|do not|no longer|now)")
OPINION = Cues(
    """(incredible|great|awesome|amazing|cool|nice|lovely|wonderful|fantastic|gorgeous|fun),
        (glad|proud|excited|grateful|thankful), (sounds|looks) (like|good), (is|am|are|was|were) (so|such)"""
)
EXCLUDING_PAIRS = {
    ("gone", "off"),
    ("went", "off"),
    ("gave", "up"),
    ("given", "up"),
    ("instead", "of"),
    ("rather", "than"),
    ("used", "to"),
    ("away", "from"),
}
MOVING_HOME = Cues("(moved|relocated|moving) to")

# A thing can have many of these at once...
HAVING = Cues("(has|have) (a|an|two|three|some|no), (is|am|are) (a|an), (includes|include|offers|offer|sells|sell)")
MANY_OBJECTS = words("""
    like love enjoy hate dislike own lead manage maintain speak know play support accept allow require need visit
    buy read watch eat drink contain provide send log emit expose cover teach study want learn write publish consume
    track check attend collect export import call serve block treat handle validate print show
""")
ONE_OF_MANY = Cues(
    """(can|may),
        (available|offered|sold|supported|accepted|allowed|used|translated|tested|popular) (in|on|by|into|at|for),
        (allergic|intolerant|sensitive|subscribed|connected|exposed|open) to, (interested|fluent|skilled) in,
        (depends|depend|relies|rely|works|work) (on|with), (friends|compatible|familiar|integrates|integrated) with,
        (good|bad) at, (member|part|fan|afraid) of, (talks|talk|ships|ship|travels|sells) to"""
)
# ...and only one of these.
COLOURS = words("red orange yellow green blue purple pink brown black white grey gray silver gold")
USING = words("use uses")
ONE_PLACE = words("live reside work meet start begin open close report listen point study sleep park bank")
ONE_OBJECT = words("prefer drive cost weigh mean equal target return point")
ATTRIBUTES = words("""
    colour name default favourite status state level mode format language type size address title role theme region
    owner lead provider vendor currency priority policy strategy branch password editor unit method job
""")
ONE_HOLDER = Cues(
    """(owns|leads|heads|manages|maintains|runs|chairs), is (the|our|my), is now (the|our|my),
        (took|takes|taken) over, in charge, is on (call|duty), is (ceo|cto|cfo|coo|president|chair|head|lead|captain)"""
)
ONE_WAY = Cues("(prefer|prefers), (reports|report) to, (manages|owns|precedes|follows), than, (before|after)")

OPPOSITE_PREPOSITIONS = [
    {"before", "after"},
    {"to", "from"},
    {"above", "below"},
    {"over", "under"},
    {"inside", "outside"},
]
CONDITIONS = words("if unless when whenever except")
UNIVERSALS = words("all every always")
PARTIALS = words("some sometimes most usually often few occasionally rarely")
PLACE_PREPOSITIONS = words("in on at under inside behind near to into through via over")
# What follows one of these narrows a statement to some cases.
SCOPE_PREPOSITIONS = words("for of during when if")

SECONDS_IN = {
    unit: seconds
    for units, seconds in {
        "ms millisecond": 0.001,
        "s sec secs second": 1,
        "min mins minute": 60,
        "h hr hrs hour": 3600,
        "d day night": 86400,
        "w wk week": 7 * 86400,
        "fortnight": 14 * 86400,
        "mo month": 365 * 86400 / 12,
        "quarter": 365 * 86400 / 4,
        "y yr year": 365 * 86400,
    }.items()
    for unit in units.split()
}
FREQUENCIES = {
    "hourly": "hour",
    "daily": "day",
    "nightly": "day",
    "weekly": "week",
    "fortnightly": "fortnight",
    "biweekly": "fortnight",
    "monthly": "month",
    "quarterly": "quarter",
    "yearly": "year",
    "annually": "year",
    "annual": "year",
}
# The kind of quantity, and the unit's size within it.
MEASURES: dict[str, tuple[str, float]] = {
    **{unit: ("duration", seconds) for unit, seconds in SECONDS_IN.items()},
    **{unit: ("bytes", 1000**power) for power, unit in enumerate(("byte", "kb", "mb", "gb", "tb"))},
    **{unit: ("bytes", 1024**power) for power, unit in enumerate(("kib", "mib", "gib", "tib"), 1)},
    **{unit: ("mass", size) for unit, size in {"mg": 0.001, "g": 1, "gram": 1, "kg": 1000, "lb": 453.6}.items()},
    **{unit: ("length", size) for unit, size in {"mm": 0.001, "cm": 0.01, "km": 1000, "mile": 1609}.items()},
    **dict.fromkeys(("%", "percent"), ("percent", 1)),
}
CURRENCIES = {"$": "usd", "dollar": "usd", "€": "eur", "euro": "eur", "£": "gbp", "pound": "gbp"} | {
    code: code for code in words("usd eur gbp chf jpy cad aud")
}
MULTIPLIERS = {"k": 1e3, "thousand": 1e3, "million": 1e6, "billion": 1e9}
REPEATS = {"once": 1, "twice": 2}

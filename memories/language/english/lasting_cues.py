"""Phrases that tell what will still matter next month from what matters only now."""

import re

from memories.language.cues import Cues
from memories.language.english.grammar import words

# The speaker says outright that it stands.
STANDING = Cues({
    4: """from (now|here|today) on, going forward, in (future|the future), for future, for the record,
        from here on out, (remember|note) (that|this|i|we|my|our|the), (keep|bear) in mind,
        ^ (remember|note|reminder|rule|decision|correction), (we|i|team) (decided|agreed|settled|chose),
        (have|has) (decided|agreed|settled|chosen), ^ (decided|agreed on), decided ^, would rather,
        let us (keep|stick|standardise|standardize|go with|use|adopt|always|never),
        (for|in) this (project|repo|codebase|team|house), (standardise|standardize|standardising|standardizing) on,
        (prefer|prefers|preference), (allergic|intolerant), (my|our) (rule|policy|convention), as a rule,
        rule of thumb, (stands|short) for, we call, decision is, call me, i go by, final (answer|decision|call),
        (make|take) a note, do not forget that, i am (vegetarian|vegan|diabetic|coeliac|celiac),
        i am (left-handed|colourblind|colorblind|dyslexic|deaf|pregnant|retired|based),
        (we|us) (are going|will go|go|went|are sticking|will stick) with, ^ going with""",
    2.5: """(always|never), by default, (whenever|every time|any time|anytime), no longer, anymore,
        (turns|turned) out, root cause, (i|we) (like|want) (my|our), i can not (do|eat|drink|have|work),
        the (reason|cause|fix|trick|catch), (is|was) (because|due to), (hates|dislikes|loves|insists),
        (can|could) not stand, we (are using|rejected|picked|dropped|switched|ruled out),
        (is|are) (owned|managed|maintained|handled) by, caused by,
        (are|am) (dropping|switching|moving|migrating|adopting|deprecating|retiring|replacing),
        (must|mandatory|forbidden|banned|required|requires), not allowed, (favourite|favorite), (name|birthday) is,
        (is|are) called, (moved|switched|migrated|renamed) to,
        (diagnosed|married|engaged|graduated|adopted|born|promoted|hired), (policy|convention|deadline), ^ agreed,
        (is|are) deprecated, (i|we) mean, (i|we) do not (use|eat|drink|drive|support|do|allow|accept|own|speak)""",
    1.5: """(every|each), (daily|weekly|monthly|nightly|yearly|annually|quarterly), (usually|normally|generally),
        only, (fyi|btw), by the way, heads up, ^ actually, (wrong|incorrect|not right) ^, (owns|owner|responsible),
        instead of, (because|otherwise), per, (i|we) (live|work|use|own|speak|study|teach|keep|run|store|take),
        (mondays|tuesdays|wednesdays|thursdays|fridays|saturdays|sundays|weekends|weekdays), ^ not, means, should,
        i am (a|an|from)""",
})  # fmt: skip

PASSING = Cues({
    -1.5: "this (project|repo|codebase|team|house|company), these days",
    4: """never mind, let me (check|see|look|try|think|know|grab|get|find|take|pull),
        (a|one) (sec|second|moment|minute|min) ^, (right|for) now, at the moment, (brb|afk|gtg|ttyl|nvm),
        (hold|hang) on, be right back, on my way, just this once, for this (one|run|time),
        (good|happy) (morning|afternoon|evening|night|birthday|friday|weekend), see you,
        (lol|haha|hahaha|lmao|hehe|rofl), no (worries|problem|idea|rush|luck), not sure, you never know, better late""",
    2.5: """(today|tonight|tomorrow|atm), this (morning|afternoon|evening|week|weekend|time), (still|yet|again),
        so far, just (now|got|saw|sent), in a (bit|sec|minute|moment|few), (late|later|soon|shortly|sometime),
        (maybe|perhaps|probably|might|guess|wonder), (i|we) will,
        in (two|five|ten|fifteen|twenty|2|5|10|15|20|30) (minutes|mins|min), in an hour,
        ^ (here|there) (is|are|you|we), (lunch|coffee|snack|weather|raining), (ugh|hmm|hm|oops|wow|omg|yay|argh),
        (looks|look|sounds|seems|seem|feels|feel) (good|fine|right|ok|great|like|off|weird|wrong), about to,
        at last, (is|are) (green|red|ready|broken|slow|stuck|flaky|failing|fine|dead),
        (is|are) (down|up|back|done|out|off|open) (^|now|for|with)""",
    1.5: """(thanks|thank|thx|ty|cheers|sorry|congrats),
        (great|nice|cool|awesome|amazing|terrible|weird|funny|perfect), i (think|hope|feel|bet|suppose),
        (yesterday|earlier|finally), last night, (is|am|are) (so|really|pretty|super|such), (i|we) just, ^ just,
        (this|these|those), line, (empty|blank|missing), on my end, for me ^, a while, whatever,
        (fails|crashes|hangs|throws|freezes), in a (meeting|call), (hurts|tired|hungry|sleepy|bored|busy),
        (really|totally|truly|definitely), a lot,
        (glad|proud|excited|grateful|thankful|happy|lucky|inspiring|lovely|beautiful|wonderful|incredible|fun|joy|stunning),
        (feel|feels|feeling|felt), (makes|make|made|gives|brings|reminds|helps) (me|us|you),
        you (are|have|will|look)""",
})  # fmt: skip

# Pasted from a program: a log line, a stack trace, a test's result.
MACHINE_OUTPUT = re.compile(
    r"\W*(?:\d{4}-\d\d-\d\d[T ]\d\d:|\d\d:\d\d:\d\d"
    r"|(?i:\w*(?:error|exception)|panic|fatal|warning|traceback)(?::| \(|\[)"
    r"|(?:\w+ )?(?:ERR|ERROR|WARN|INFO|DEBUG|FAIL|FAILED|PASS)\b|File \"|at [\w.$]+\()"
)

# Subjects that mean nothing outside the conversation.
POINTING = words("it that this these those there here he she they you something everything nothing someone")

"""The small, closed classes of English words."""

LONGEST_WORD = 200


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = words("a an the")
POSSESSIVES = words("my our your his her its their")
DETERMINERS = (
    ARTICLES
    | POSSESSIVES
    | words("""
    this that these those each every all any some no both either neither another other such many much few several
""")
)
SUBJECT_PRONOUNS = words("i we you he she it they")
PRONOUNS = SUBJECT_PRONOUNS | words("""
    me us him them mine ours yours hers theirs myself ourselves yourself himself herself itself themselves someone
    somebody something anyone anybody anything everyone everybody everything nobody nothing none
""")
QUESTION_WORDS = words("what when where who whom whose why how which")
PREPOSITIONS = words("""
    about above across after against along among around as at before behind below beneath beside besides between
    beyond by despite down during except for from in inside into near of off on onto out outside over per since than
    through throughout till to toward towards under unlike until up upon versus via vs with within without
""")
SUBORDINATORS = words("if when whenever unless while whilst because although though whereas whether once wherever")
CONJUNCTIONS = SUBORDINATORS | words("and or but nor so yet then")
BE = words("is are am was were be been being")
MODALS = words("must should shall will would can could may might ought")
AUXILIARIES = BE | MODALS | words("has have had do does did")
NEGATIONS = words("not never no nobody nothing none neither nor nowhere")
FILLER_ADVERBS = words("""
    also just only very really quite too still already always ever even here there now again actually basically
    currently usually generally normally typically often sometimes maybe perhaps however therefore instead anymore
    please kindly anyway else
""")
INTERJECTIONS = words("""
    hi hey heya hiya hello howdy yo bye goodbye cya thanks thank thx ty tysm cheers congrats congratulations sorry
    yes yeah yea yep yup nope nah ok okay k kk alright oh ooh ohh ah ahh aha aw aww awww eh um umm uh er hm hmm hmmm
    huh ha haha hahaha hehe heh lol lmao rofl omg wow woah whoa woohoo yay ugh argh oops whoops oof phew yikes gosh
    meh mmm hah dang gotcha welp yum btw fyi tbh imo imho idk brb afk gtg ttyl nvm np pls plz lgtm ack ps nb etc
""")
CLOSED_CLASS = (
    DETERMINERS
    | PRONOUNS
    | QUESTION_WORDS
    | PREPOSITIONS
    | CONJUNCTIONS
    | AUXILIARIES
    | NEGATIONS
    | FILLER_ADVERBS
    | INTERJECTIONS
)

CONTRACTIONS = {
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "shan't": "shall not",
    "ain't": "is not",
    "let's": "let us",
    "y'all": "you all",
    "gonna": "going to",
    "wanna": "want to",
    "gotta": "have to",
    "im": "i am",
    "ive": "i have",
    "cant": "can not",
    "wont": "will not",
    "thats": "that is",
    "whats": "what is",
    "theres": "there is",
    "youre": "you are",
    "theyre": "they are",
    **{
        f"{verb}n{apostrophe}t": f"{verb} not"
        for verb in words("do does did is are was were has have had must should would could need")
        for apostrophe in ("'", "")
    },
    **{f"{word}'s": f"{word} is" for word in words("it he she that there here what who where how when")},
    **{
        f"{word}'{short}": f"{word} {full}"
        for word in SUBJECT_PRONOUNS | QUESTION_WORDS | MODALS | {"that", "there"}
        for short, full in {"m": "am", "re": "are", "ve": "have", "ll": "will", "d": "would"}.items()
    },
}

NUMBER_WORDS = {
    word: number
    for number, word in enumerate(
        (
            *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
            *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty"),
        )
    )
} | {"thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90, "hundred": 100}

# Past forms of one word that are far more often another.
SELDOM_PAST = words("rent ground wound bit rose bore dove feed bed shed")
VERB_PREFIXES = ("re-", "double-", "cross-", "force-", "squash-", "cherry-")
SELDOM_ORDERS = words("last well people hope wish love like sound cool total home man")
SELDOM_NOUNS = words("keep let use make give take put try tell show write get say leave treat send answer read")
NEWER_NOUNS = words("""
    admin app async auth autoscaler backend backoff backlog blog boolean bot bugfix changelog chatbot checkbox
    codebase config cron dataset dev devops doc dropdown emoji endpoint env failover filename filesystem frontend
    hostname hotfix idempotency inbox info infra internet laptop lifecycle linter localhost lockfile login logout
    meetup metadata microservice middleware monorepo namespace offline offsite online onsite param playlist plugin
    podcast postmortem prod readme repo roadmap rollback rollout runbook runtime screenshot selfie signup smartphone
    standup subdomain timeout timestamp timezone todo toolchain tooltip uptime username webhook webinar website
    whitespace wifi wiki workflow workspace allowlist denylist blocklist payout chargeback healthcheck kinda sorta
    dunno fave pic vibe analytics anyways approver datacenter eng fam biz gamer influencer issuer mindset retro tech
    whiteboard wontfix
""")
NEWER_VERBS = words("""
    backfill benchmark dedupe deprecate download email lint onboard rebase redeploy refactor reindex reinstall rerun
    resync retry sync uninstall unsubscribe upload upsert hardcode
""")

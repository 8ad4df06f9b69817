"""Phrases that hint at a statement's type and polarity."""

from memories.language.cues import Cues

TERMINOLOGICAL = Cues({
    5: """(stands|stand|short|shorthand|slang|jargon|code) for, (refers|refer|referring) to, (is|are) defined as,
        (term|word|name|nickname|abbreviation|acronym|label|codename) for, (we|i) (mean|call|say|define), known as,
        known internally as, denotes, definition, synonym, referred to, the (term|word|phrase), by which""",
    4: """means, (is|are) called, aka, names (are|use|follow), (is|are) (named|spelled|abbreviated), what we,
        counts as, (says|say) ^, meaning""",
    1.5: """is when, is (any|anyone|anything|someone|something|one), describes, is our, in (our|this), ^ here,
        is the (number|time|share|amount|gap|period|percentage|ratio|difference|process|set|fraction|sum)""",
    -3: "(which|that|this|it) means, by means",
})  # fmt: skip

PROCEDURAL = Cues({
    4: """steps, step 1, how to, procedure, checklist, ^ in order to, recipe, runbook,
        (process|routine|workflow) is, the way to""",
    1.5: """then, ^ first, finally, afterwards, followed by, ^ (after|once), start (by|with), in that order,
        wait (for|until)""",
    1: """(run|rerun|execute), (click|press|tap|select), (restart|reboot|reset),
        (install|export|import|upload|download), (open|close), (copy|paste), (apply|submit),
        (bump|tag|push|merge|rebase), (verify|confirm), (generate|regenerate)""",
})  # fmt: skip

BEHAVIORAL = Cues({
    4: """(prefer|prefers|preferred|preference|favour|favours|favor|favors),
        (likes|loves|hates|dislikes|enjoys|appreciates),
        (i|we) (like|love|hate|dislike|enjoy|want|expect|appreciate|value), (wants|expects|insists), would rather,
        not (stand|like|want), (favourite|favorite), (annoys|annoyed|bothers)""",
    2: """^ (always|never|avoid|please|be|no), ^ do not, (should|ought), rather than, (me|my), (ask|asking),
        (we|i) (always|never), (unsure|doubt|uncertain), (tone|concise|terse|brief|polite|blunt|honest|jargon)""",
    1: """(assistant|agent|you|your), must, instead,
        (reply|replies|answer|answers|explain|explanations|summaries|feedback),
        (tell|say|admit|mention|flag|suggest|propose), ^ keep""",
})  # fmt: skip

ARCHITECTURAL = Cues({
    2: """(talks|talk|connects|connect|writes|publishes|subscribes|belongs) to,
        (runs|run|built|depends|depend|hosted) on, (backed|fronted|served|owned|triggered|handled|consumed) by,
        (stored|lives|live|written|kept|sits|sit) in, (consists|made) of,
        (go|goes|flow|flows|pass|passes|routed) through, (its|their) own, source of truth,
        (split|sharded|partitioned|replicated|divided) (into|by|across), (sits|sit|runs|run) behind, in front of,
        we (chose|picked|rejected|went with|use|run|store), (communicate|communicates)""",
    1: """(service|services|microservice|microservices|monolith),
        (database|databases|db|table|schema|replica|replicas), (queue|broker|topic|bus|stream),
        (cache|cdn|proxy|gateway|balancer), (frontend|backend|api|app|server|cluster),
        (layer|module|component|pipeline|architecture|system|stack), (stateless|separate|shared|single)""",
})  # fmt: skip

EPISODIC = Cues({
    -2: "(chose|picked|rejected|adopted|opted|went with|settled on|decided)",
    2: """yesterday, ago, last (night|week|weekend|month|year|summer|winter|spring|time|visit),
        last (monday|tuesday|wednesday|thursday|friday|saturday|sunday), this morning, (recently|today|earlier),
        ^ just""",
})  # fmt: skip

PROHIBITION = Cues({
    1: """(must|should|shall|may|ought) (not|never), (is|are) not to,
        not (allowed|permitted|acceptable|ok|okay|tolerated),
        (forbidden|prohibited|banned|disallowed|barred|outlawed|unacceptable|discouraged|verboten|taboo|off-limits|no-go),
        off limits, (no|any) circumstances, on no account, hands off, (at|no) most, (no|not) more than, not exceed,
        can not, (hard|firm|definite) no, ^ zero, (no|zero) tolerance, (is|are) (out|illegal|unsafe) ^,
        (we|i) never, we do not, (nobody|nothing|none) (should|may|must|can|is to|gets|goes|touches),
        no one (should|may|must|can), out of (bounds|the question), (is|are) a no-no, off the table,
        (i|we) (hate|dislike), (hates|dislikes), not (stand|want), (may|can|must|should) only, never, be no,
        no place, no longer (use|accept|allow|support),
        (is|are) (blocked|rejected|deprecated|frozen|read-only|untouchable), not (supposed|meant) to,
        (best|better) (not|avoided), (be|is|are) avoided, (prefer|rather) not, rather you did not,
        (off|against) (policy|the rules), not an option, (bad|terrible) idea, (do|does) not belong,
        let us (not|avoid|stop), frowned (on|upon), stays (out|off), is a mistake,
        (must|should) (avoid|stay out|stay away|stay under|stay below), (capped|limited|restricted) (at|to)""",
})  # fmt: skip

# In an order, these make it one not to do something.
FORBIDDING_ORDER = Cues({
    1: """^ (never|avoid|stop|refrain|quit|cease|skip|omit|exclude|resist|ban|forbid|refuse|limit|cap|restrict|ditch),
        ^ do not, ^ (disallow|prohibit|prevent), ^ try (not|to avoid|never),
        ^ (be careful|take care|make sure|remember|be sure) (not|never), ^ (go easy|cut down|back off|do without),
        (make sure|ensure) (no|nothing|nobody), ^ (stay|keep|steer) (away|clear|out|off), ^ hold off,
        ^ (leave|cut) out, ^ lay off""",
})  # fmt: skip

# A negative that asks for something: "don't forget to".
DOUBLE_NEGATIVE = Cues({
    1: "(not|never) (forget|hesitate|fail|neglect), not be (afraid|shy), ^ no (matter|need|worries)",
})  # fmt: skip

OBLIGATION = Cues({
    1: """(must|should|shall|ought), (need|needs|require|requires|required|mandatory|compulsory),
        (have|has|is|are) to, (always|please), make sure, (prefer|prefers|preferred|favour|favours|favor|favors),
        (wants|expects|likes), (i|we) (want|expect|like|would like), would rather,
        (best|better|important|expected|supposed|essential) to, from now on, going forward,
        (rule|policy|convention) is, (belong|belongs|go|goes) (in|next|under|into),
        ^ (every|each|all) (new|change|commit), every (time|pr|commit|change), (gets|get) (a|an|its),
        (is|are) (a must|expected), let us, would like, (recommended|encouraged)""",
})  # fmt: skip

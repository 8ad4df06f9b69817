"""Engram's terms in a newcomer's words."""

from collections.abc import Collection

from django.template.defaultfilters import filesizeformat, pluralize

from actions.sources import Erased

EXPOSURES = {
    "private": ("Private", "Goes only to someone you share this very memory with."),
    "context": ("Context", "Also goes when you share its context, but not when you share its project."),
    "project": ("Project", "Goes when you share its context or its project."),
}
TYPES = {
    "behavioral": "Preference",
    "terminological": "Term",
    "procedural": "How-to",
    "architectural": "Design",
    "episodic": "Event",
}
COMMITMENTS = {"exploring": "Exploring", "leaning": "Leaning", "decided": "Decided", "locked": "Locked"}
POLARITIES = {"none": "Information", "directive": "Something to do", "constraint": "Something to avoid"}
CHANNELS = {
    "remember": "Note",
    "conversation": "Conversation",
    "observe": "Observation",
    "reflect": "Recap",
    "suggest": "Accepted suggestion",
    "artifact": "Document",
    "import": "Import",
    "handoff": "Hand-off",
    "transfer": "Transfer",
}
READS = {
    "recall": "in a search",
    "list": "in a list",
    "get": "by opening it",
    "brief": "in a brief",
    "check": "as evidence for a claim",
    "ask": "in an answer",
    "chat": "in a chat",
    "graph": "in the graph",
    "timeline": "on the timeline",
}
ABILITIES = {
    "recall": "Search and read memories",
    "write": "Keep new memories",
    "share": "Share them, and manage agents",
    "accept": "Accept suggestions and transfers",
    "erase": "Erase memories",
    "approve": "Approve proposals and, for an admin, manage members",
}
SIGNALS = {
    "keyword": "Uses your words",
    "vector": "Close in meaning",
    "late_interaction": "Close in meaning, word by word",
    "exact": "Holds the exact term",
    "neighbours": "Messages around it match",
    "speaker": "Said by someone you named",
    "time": "Fits the time you asked about",
    "graph": "Linked to a match by a shared name",
    "substance": "States something of substance",
    "newer": "Newer than a similar memory",
    "standing": "Importance, use and project",
}
VOCABULARIES = {
    "exposure": {name: label for name, (label, _) in EXPOSURES.items()},
    "exposure_help": {name: meaning for name, (_, meaning) in EXPOSURES.items()},
    "type": TYPES,
    "commitment": COMMITMENTS,
    "polarity": POLARITIES,
    "channel": CHANNELS,
    "read": READS,
    "ability": ABILITIES,
    "signal": SIGNALS,
}
_UNITS = {"week": 7 * 86_400, "day": 86_400, "hour": 3600, "minute": 60}


def say(term: str, vocabulary: str) -> str:
    return VOCABULARIES[vocabulary].get(term) or str(term).replace("_", " ").capitalize()


def memories(count: int) -> str:
    return f"{count:,} memor{pluralize(count, 'y,ies')}"


def span(seconds: float) -> str:
    """Of a minute or more, in its largest unit."""
    unit = next(unit for unit, length in _UNITS.items() if seconds >= length)
    count = int(seconds // _UNITS[unit])
    return f"{count}\N{NO-BREAK SPACE}{unit}{pluralize(count)}"


def size(count: int) -> str:
    return filesizeformat(count).replace(".0", "")


def clip(text: str, most: int) -> str:
    """Django's `truncatechars` looks at each character, which a list of fifty memories feels."""
    return text if len(text) <= most else f"{text[: most - 1]}…"


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def who_can_read(readers: list[str], me: str) -> str:
    others = [name for name in readers if name != me]
    return f"{listed(['You', *others])} can read" if others else "Only you can read"


def vault_copies(copies: Collection[object]) -> str:
    """To follow the report of a deletion."""
    return " The vault still has a copy: purge it there if it must go." if copies else ""


def erased(reply: Erased) -> str:
    return f"{memories(reply.erased)}.{vault_copies(reply.remaining_copies)}"

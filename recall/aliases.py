import re

from accounts.actor import Actor
from accounts.sql import fetch


def with_aliases(actor: Actor, query: str) -> str:
    """The query, followed by the caller's other names for what it mentions."""
    # The names may come from memories outside a binding, and nothing unreadable may shape a result.
    if actor.binding:
        return query
    pairs = fetch(
        """SELECT name, alias FROM memories_alias
           WHERE owner_id = %(user)s AND (strpos(%(query)s, lower(name)) > 0 OR strpos(%(query)s, lower(alias)) > 0)""",
        {"user": actor.user_id, "query": query.lower()},
    )
    both_ways = [*pairs, *(pair[::-1] for pair in pairs)]
    others = [other for said, other in both_ways if _mentions(query, said) and not _mentions(query, other)]
    return " ".join([query, *dict.fromkeys(others)])


def _mentions(text: str, name: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text, re.IGNORECASE))

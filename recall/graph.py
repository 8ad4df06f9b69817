"""A small piece of the entity graph: memories, joined by the names that they share."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from accounts.sql import fetch
from memories.index.keys import posting_keys, term_key
from memories.index.versions import live_versions
from memories.language.entities import entity_key
from memories.language.terms import find_terms
from sharing.readable import Readable

MOST_MEMORIES = 24
NAMES_FOLLOWED = 8
_AROUND_A_NAME = 12
_LATEST = 300
_CANDIDATES = 60

# Every posting of one memory has the same lot, so each further term is one look-up.
_HOLDING = """
    SELECT found.* FROM unnest(%(leads)s::bigint[], %(prefixes)s::bigint[]) owner(lead, prefix), LATERAL (
        SELECT m.* FROM (
            SELECT serial FROM memories_posting p
            WHERE p.key = owner.lead AND NOT EXISTS (
                SELECT FROM unnest(%(others)s::bigint[]) other(key) WHERE (
                    SELECT true FROM memories_posting o
                    WHERE (o.key, o.lot, o.serial) = (owner.prefix | other.key, p.lot, p.serial)) IS NULL)
            ORDER BY lot OFFSET 0) posted, LATERAL (
            SELECT serial, entities FROM memories_memory m
            WHERE m.serial = posted.serial AND entities <> '{{}}' AND {readable} OFFSET 0) m
        LIMIT {limit}) found"""


@dataclass(frozen=True)
class Mention:
    """A memory, as the names in it."""

    serial: int
    names: Sequence[str]

    @cached_property
    def by_key(self) -> dict[str, str]:
        return {entity_key(name): name for name in self.names}


class Walk:
    """Gathers the memories of one picture. Each limit applies after `readable`, so nothing else shapes it."""

    def __init__(self, allowed: Readable) -> None:
        self.allowed = allowed
        self.taken: dict[int, Mention] = {}
        self.left_some_out = False

    def from_memory(self, start: Mention) -> None:
        self.taken[start.serial] = start
        self._follow(start.names[:NAMES_FOLLOWED], each=max(3, _AROUND_A_NAME // max(len(start.names), 1)))
        self._follow(_commonest(self.taken.values(), besides=start.names), each=2)

    def from_name(self, name: str) -> None:
        self._follow([name], each=_AROUND_A_NAME)
        self._follow(_commonest(self.taken.values(), besides=[name]), each=2)

    def from_latest(self) -> None:
        for name in _commonest(self._latest):
            self._take(name, self._latest, MOST_MEMORIES // NAMES_FOLLOWED)
        # A small store has room for more than its commonest names.
        self._add(self._latest, MOST_MEMORIES)

    def _follow(self, names: Sequence[str], each: int) -> None:
        for name in names:
            if len(self.taken) >= MOST_MEMORIES:
                self.left_some_out = True
                return
            # Postings give a fair sample of a common name. The latest add what is new, and names that are stop words.
            self._take(name, [*self._latest, *self._posted(name)], each)

    def _take(self, name: str, candidates: Iterable[Mention], count: int) -> None:
        key = entity_key(name)
        self._add([mention for mention in candidates if key in mention.by_key], count)

    def _add(self, mentions: Sequence[Mention], count: int) -> None:
        new = {mention.serial: mention for mention in mentions if mention.serial not in self.taken}
        room = min(count, MOST_MEMORIES - len(self.taken))
        self.taken |= {serial: new[serial] for serial in sorted(new, reverse=True)[:room]}
        self.left_some_out |= len(new) > room

    @cached_property
    def _latest(self) -> list[Mention]:
        rows = self.allowed.memories.order_by("-id").values_list("serial", "entities")[:_LATEST]
        return [Mention(serial, names) for serial, names in rows if names]

    @cached_property
    def _version(self) -> int:
        return next((version.id for version in live_versions()), 0)

    def _posted(self, name: str) -> list[Mention]:
        sql = _HOLDING.format(readable=self.allowed.where("m"), limit=_CANDIDATES)
        prefixes = [posting_keys(self._version, owner, [0])[0] for owner in self.allowed.owners]
        found = []
        for lead, *others in _spellings(name):
            keys = {"leads": [prefix | lead for prefix in prefixes], "prefixes": prefixes, "others": others}
            found += [Mention(*row) for row in fetch(sql, self.allowed.params | keys)]
        return found


def _spellings(name: str) -> list[list[int]]:
    """The terms that a text holds if it has this name as written, in separate words, or run together."""
    ways = {frozenset(find_terms(text)) for text in (name, re.sub(r"[-_.]", " ", name), entity_key(name))} - {
        frozenset()
    }
    # The longest term is likely the rarest, so it leads.
    return [
        [term_key(term) for term in sorted(terms, key=lambda term: (-len(term), term))]
        for terms in ways
        if not any(fewer < terms for fewer in ways)
    ]


def _commonest(mentions: Iterable[Mention], besides: Sequence[str] = ()) -> list[str]:
    named = [pair for mention in mentions for pair in mention.by_key.items()]
    skipped, spelled = set(map(entity_key, besides)), dict(named)
    counts = Counter(key for key, _ in named if key not in skipped)
    return [spelled[key] for key, _ in counts.most_common(NAMES_FOLLOWED)]

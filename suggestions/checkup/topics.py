"""Nominations about the entity graph: two names for one thing, topics with no article, and islands."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from memories.language.entities import entity_key
from memories.models import Alias, Artifact, Channel
from suggestions.checkup.likeness import vectors_of
from suggestions.checkup.store import Row, Store, Topic
from suggestions.models import Item

TOPIC_FROM = 5  # memories
ISLAND_UP_TO = 5
MAINLAND_FROM = 20
_SHOWN = 5
_LEAST_STEM = 6
_LONGEST_ENDING = 3
_MAINLAND_SAMPLE = 2000


def main_topics(store: Store) -> dict[str, Topic]:
    large = [(key, topic) for key, topic in store.topics.items() if len(topic.rows) >= TOPIC_FROM]
    return dict(sorted(large, key=lambda entry: -len(entry[1].rows)))


def covered_topics(store: Store) -> set[str]:
    """The keys of the main topics that an article names, in its title or its text."""
    titles = Artifact.objects.filter(source__owner=store.owner.user_id).values_list("title", flat=True)
    titled = {entity_key(title) for title in titles}
    return {
        key
        for key, topic in main_topics(store).items()
        if key in titled or any(row.channel == Channel.ARTIFACT for row in topic.rows)
    }


def nominate_gaps(store: Store) -> Iterator[Item]:
    covered = covered_topics(store)
    for key, topic in main_topics(store).items():
        notes = [row for row in topic.rows if row.is_statement]
        if key not in covered and len(notes) >= TOPIC_FROM:
            shown = {"names": [topic.name], "memories": len(topic.rows)}
            yield Item(action="article", about=[row.serial for row in notes[:_SHOWN]], options={"shown": shown})


def nominate_aliases(store: Store) -> Iterator[Item]:
    known = Alias.objects.filter(owner=store.owner.user_id).values_list("name", "alias")
    joined = {frozenset(map(entity_key, pair)) for pair in known}
    for key, topic in store.topics.items():
        for short in dict.fromkeys(_short_forms(topic.name)):
            other = store.topics.get(short)
            if other and short != key and frozenset((key, short)) not in joined:
                about = [topic.rows[0].serial, other.rows[0].serial]
                yield Item(action="alias", about=about, options={"shown": {"names": [topic.name, other.name]}})


def _short_forms(name: str) -> Iterator[str]:
    """PostgreSQL as Postgres, Amazon Web Services as AWS, Kubernetes as k8s. A number makes another thing."""
    if any(character.isdigit() for character in name):
        return
    words = re.findall(r"[^\W_]+", name)
    if len(words) > 2:
        yield entity_key("".join(word[0] for word in words if word[0].isupper()))
    if len(words) == 1:
        yield from (entity_key(name[:-cut]) for cut in range(1, _LONGEST_ENDING + 1) if len(name) - cut >= _LEAST_STEM)
        yield entity_key(f"{name[0]}{len(name) - 2}{name[-1]}")
    elif len(words) == 2:
        yield entity_key("".join(words))


def islands(store: Store) -> list[list[Row]]:
    """The groups of memories that shared names connect, the largest first."""
    leader = {key: key for key in store.topics}

    def root(key: str) -> str:
        while leader[key] != key:
            leader[key] = leader[leader[key]]
            key = leader[key]
        return key

    first_topic: dict[int, str] = {}
    for key, topic in store.topics.items():
        for row in topic.rows:
            leader[root(key)] = root(first_topic.setdefault(row.serial, key))
    groups: dict[str, list[Row]] = defaultdict(list)
    for row in store.rows:
        if row.serial in first_topic:
            groups[root(first_topic[row.serial])].append(row)
    return sorted(groups.values(), key=len, reverse=True)


def nominate_islands(store: Store) -> Iterator[Item]:
    """Each small island is offered the topic of the mainland that it is most like."""
    mainland, *others = islands(store) or [[]]
    small = [rows for rows in others if 1 < len(rows) <= ISLAND_UP_TO and all(row.is_statement for row in rows)]
    if len(mainland) < MAINLAND_FROM or not small:
        return
    shore = mainland[-_MAINLAND_SAMPLE:]
    vectors = vectors_of([row.serial for row in shore]).astype(np.float32)
    popularity = Counter(name for row in mainland for name in row.entities)
    for rows in small:
        centre = vectors_of([row.serial for row in rows]).astype(np.float32).mean(axis=0)
        nearest = shore[int(np.argmax(vectors @ centre))]
        shown = {"names": [max(nearest.entities, key=popularity.__getitem__)]}
        yield Item(action="connect", about=[nearest.serial, *(row.serial for row in rows)], options={"shown": shown})

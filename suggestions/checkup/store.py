"""One owner's believed memories, read once for all of a checkup's passes."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

from accounts.actor import Actor
from accounts.sql import fetch
from memories.language.entities import entity_key
from sharing.readable import readable


class Row(NamedTuple):
    serial: int
    text: str
    # A note or a document's passage, as opposed to a message.
    is_statement: bool
    channel: str
    project: UUID | None
    context: UUID | None
    exposure: str
    status: str
    type: str
    commitment: str
    entities: list[str]
    promoted: bool
    stated_at: datetime
    created_at: datetime
    last_used_at: datetime | None


@dataclass
class Topic:
    name: str
    rows: list[Row]


@dataclass
class Store:
    owner: Actor
    rows: list[Row]

    @cached_property
    def topics(self) -> dict[str, Topic]:
        """Each entity, by its key, with the memories that name it."""
        naming: dict[str, dict[int, Row]] = defaultdict(dict)
        keys: dict[str, str] = {}
        for row in self.rows:
            for name in row.entities:
                naming[keys.get(name) or keys.setdefault(name, entity_key(name))][row.serial] = row
        names = {key: name for name, key in reversed(keys.items())}
        return {key: Topic(names[key], list(rows.values())) for key, rows in naming.items()}


def read_store(owner: Actor) -> Store:
    allowed = readable(owner)
    # A message's words are never compared, so they stay in the database.
    rows = fetch(
        f"""SELECT m.serial, CASE WHEN m.position IS NULL THEN m.text ELSE '' END, m.position IS NULL, m.channel,
                   m.project_id, m.context_id, m.exposure, m.status, m.type, m.commitment, m.entities,
                   m.promoted_to IS NOT NULL, m.stated_at, m.created_at,
                   (SELECT last_used_at FROM memories_strength WHERE memory_id = m.serial)
            FROM memories_memory m WHERE m.owner_id = %(r_reader)s AND {allowed.where("m")} ORDER BY m.serial""",
        allowed.params,
    )
    return Store(owner, [Row(*row) for row in rows])

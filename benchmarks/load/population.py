"""Many users with full stores. A few are derived by the product, and the rest are copies of those."""

import json
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from itertools import islice
from typing import Any

from benchmarks.client import Client
from benchmarks.core import Core
from benchmarks.datasets import Conversation, Message
from benchmarks.filler import Filler
from benchmarks.inside import memory_count, settle
from benchmarks.load.markers import PRIVATE, marker
from benchmarks.report import progress
from benchmarks.transcripts import record

PROJECT = "work"
ORIGINALS = 4
USERS_PER_ORGANIZATION = 100
COPIERS = 2
# A longer text would be cut into several memories, of which only the last has the marker.
LONGEST_TEXT = 300


@dataclass(frozen=True)
class Member:
    number: int
    name: str
    token: str

    def client(self, url: str) -> Client:
        return Client(url, name=self.name, token=self.token)


@dataclass(frozen=True)
class Store:
    """Four fifths messages and one fifth notes, in one project. Every second note is private."""

    messages: Sequence[Message]
    notes: Sequence[str]

    @classmethod
    def of(cls, filler: Filler, size: int) -> "Store":
        messages = (message for message in filler.messages(1) if len(message.text) <= LONGEST_TEXT)
        return cls(list(islice(messages, size - size // 5)), list(islice(short_notes(filler), size // 5)))

    def keep(self, client: Client, number: int) -> None:
        client.post("projects", name=PROJECT)
        place = {"project": PROJECT, "exposure": "project"}
        marked = [replace(message, text=f"{message.text} {marker(number)}") for message in self.messages]
        record(client, marked, context_per_session=True, **place)
        client.remember_all([f"{note} {marker(number)}" for note in self.notes[::2]], **place)
        private = [f"{note} {marker(number)}{PRIVATE}" for note in self.notes[1::2]]
        client.remember_all(private, project=PROJECT, exposure="private")


def short_notes(filler: Filler) -> Iterator[str]:
    return (note for note in filler.notes() if len(note) <= LONGEST_TEXT)


def stores_of(conversations: Sequence[Conversation], facts: Sequence[str], size: int) -> list[Store]:
    """User n holds store n modulo their number, and each store is in the words of one conversation."""
    return [Store.of(Filler([talk], facts), size) for talk in conversations[:ORIGINALS]]


def members_of(core: Core, users: int, stores: Sequence[Store]) -> list[Member]:
    """Filled once; a note in the home lets later runs find them again. It needs `database_of`."""
    note, size = core.home / "load.json", [users, len(stores[0].messages) + len(stores[0].notes)]
    if not note.exists():
        if memory_count():
            raise SystemExit(f"{core.home} holds other memories, or a fill that was cut short. Name a new home.")
        note.touch(0o600)
        note.write_text(json.dumps({"size": size, "members": list(map(asdict, _fill(core, users, stores)))}))
    kept = json.loads(note.read_text() or "{}")
    if kept.get("size") != size:
        raise SystemExit(f"{core.home} was filled to another size, or not to the end. Name a new home.")
    return [Member(**member) for member in kept["members"]]


def _fill(core: Core, users: int, stores: Sequence[Store]) -> list[Member]:
    from accounts.secrets import organization_of
    from actions.operator import add_person
    from benchmarks.load.copying import Holder

    began = time.monotonic()
    people = [add_person(f"user-{n}", f"team-{n // USERS_PER_ORGANIZATION}") for n in range(users)]
    members = [Member(number, person.name, person.token) for number, person in enumerate(people)]
    for member, store in zip(members, stores, strict=False):
        store.keep(member.client(core.url), member.number)
    progress(f"Derived {len(stores)} users' memories in {time.monotonic() - began:.0f} s")
    holders = [Holder(n, person.id, organization_of(person.token) or 0) for n, person in enumerate(people)]
    with ThreadPoolExecutor(COPIERS) as copiers:
        list(copiers.map(_copy, (holders[first :: len(stores)] for first in range(len(stores)))))
    progress(f"Copied them after {time.monotonic() - began:.0f} s")
    settle()
    progress(f"Vacuumed after {time.monotonic() - began:.0f} s")
    return members


def _copy(holders: Sequence[Any]) -> None:
    """The first one's memories, to each of the others."""
    from django.db import connection

    from benchmarks.load.copying import Original

    try:
        original = Original(holders[0])
        for done, holder in enumerate(holders[1:], 1):
            original.copy_to(holder)
            if done % 50 == 0:
                progress(f"{done} of {len(holders) - 1} copies of user {holders[0].number}")
        original.discard()
    finally:
        connection.close()

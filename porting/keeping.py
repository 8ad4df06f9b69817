"""Turning a batch of records into sources, and deriving them together."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from uuid import UUID

from accounts.actor import Actor, Place
from accounts.sql import fetch, insert
from memories.derivation import derive
from memories.intake import new_source
from memories.models import Channel, Context, Source
from memories.revision import retire
from memories.transcripts import Utterance, keep_transcript
from porting.keys import key_of
from porting.models import Import, Seen, Thread
from porting.records import Conversation, Message, Note, Remark
from porting.tombstones import without_deleted

_CLOSED = "New messages of a conversation whose context you have closed."
# What a dry run has seen counts for that run alone.
_KNOWN = """SELECT key FROM porting_seen s WHERE key = ANY(%(keys)s::bigint[])
            AND (run_id = %(run)s OR NOT (SELECT dry_run FROM porting_import WHERE source_id = s.run_id))"""
# The lock keeps the context from being closed or deleted before this step commits.
_CONTINUED = """SELECT id, closed_at IS NOT NULL FROM memories_context
                WHERE id = (SELECT context_id FROM porting_thread WHERE key = %s LIMIT 1) FOR KEY SHARE"""


class Batch:
    def __init__(self, run: Import) -> None:
        self.run, self.owner_id, self.project_id = run, run.source.owner_id, run.source.project_id
        self.notes: list[Source] = []
        self.transcripts: list[Source] = []
        self.retired: set[UUID] = set()

    def keep(self, records: Sequence[Conversation | Note]) -> None:
        seen = []
        for record, fresh in zip(records, self._fresh(records), strict=True):
            texts = list(fresh.values())
            if fresh and (self._note(record, texts[0]) if isinstance(record, Note) else self._chat(record, texts)):
                seen += [Seen(run_id=self.run.pk, key=key) for key in fresh]
        insert(seen)
        insert(self.notes)
        self.run.adopt([*self.notes, *self.transcripts])
        self._derive([*self.notes, *self.transcripts])

    def _fresh(self, records: Sequence[Conversation | Note]) -> list[dict[int, Message]]:
        """For each record, by key, what was neither imported to this place before nor deleted."""
        offered: dict[int, tuple[int, Message]] = {}
        for number, record in enumerate(records):
            for said in _said_in(record):
                offered.setdefault(self._key(said.identity, said.text), (number, said))
        for (key,) in fetch(_KNOWN, {"keys": list(offered), "run": self.run.pk}):
            offered.pop(key, None)
        texts = without_deleted(self.owner_id, [said.text for _, said in offered.values()])
        self.run.count(known=sum(map(size_of, records)) - len(offered), deleted=texts.count(""))
        fresh: list[dict[int, Message]] = [{} for _ in records]
        for (key, (number, said)), text in zip(offered.items(), texts, strict=True):
            if text:
                fresh[number][key] = replace(said, text=text)
        return fresh

    def _note(self, note: Note, said: Message) -> bool:
        self.run.count(notes=1)
        if not self.run.dry_run:
            source = self._source(Channel.IMPORT, None)
            source.text = said.text
            source.options |= note.traits | ({"said_at": note.at.isoformat()} if note.at else {})
            source.options["instructs"] = self.run.instructs and not note.traits.get("by_assistant")
            self.notes.append(source)
            self.retired |= {source.id} if note.retired else set()
        return True

    def _chat(self, conversation: Conversation, messages: list[Message]) -> bool:
        key = self._key(conversation.assistant, conversation.identity)
        [(context_id, is_closed)] = fetch(_CONTINUED, [key]) or [(None, False)]
        if is_closed:
            self.run.remark(Remark("skipped", _CLOSED, conversation.where, len(messages)))
            return False
        # A long conversation comes in pieces, one after the other.
        self.run.count(messages=len(messages), conversations=int(self.run.cursor.get("conversation") != key))
        self.run.cursor["conversation"] = key
        if not self.run.dry_run:
            source = self._source(Channel.CONVERSATION, context_id or self._new_context(conversation, key))
            if keep_transcript(source, list(_utterances(conversation, messages))) is source:
                self.transcripts.append(source)
        return True

    def _new_context(self, conversation: Conversation, key: int) -> UUID:
        """Never one of the owner's own, which may be shared."""
        began = conversation.messages[0].at
        label = conversation.title or (f"{began:%Y-%m-%d %H:%M}" if began else "untitled")
        context = Context(owner_id=self.owner_id, project_id=self.project_id, name=f"{conversation.assistant}: {label}")
        if Context.objects.filter(owner=self.owner_id, project=self.project_id, name=context.name).exists():
            context.name += f" ({context.id.hex[-8:]})"
        insert([context])
        insert([Thread(context_id=context.id, key=key)])
        return context.id

    def _source(self, channel: Channel, context_id: UUID | None) -> Source:
        source = new_source(self._actor, channel, Place(self.project_id, context_id), self.run.source.exposure)
        source.options = {"import": str(self.run.pk)}
        return source

    def _derive(self, sources: Sequence[Source]) -> None:
        while pending := [source for source in sources if source.status == Source.Status.PENDING]:
            for source_id, memories in derive(pending).items():
                self.run.count(memories=len(memories))
                for memory in memories if source_id in self.retired else ():
                    retire(memory)

    def _key(self, *parts: object) -> int:
        return key_of(self.owner_id, self.project_id, *parts)

    @cached_property
    def _actor(self) -> Actor:
        return self.run.actor


def size_of(record: Conversation | Note) -> int:
    return len(record.messages) if isinstance(record, Conversation) else 1


def _said_in(record: Conversation | Note) -> list[Message]:
    return (
        record.messages
        if isinstance(record, Conversation)
        else [Message("user", record.text, identity=record.identity)]
    )


def _utterances(conversation: Conversation, messages: list[Message]) -> Iterator[Utterance]:
    for message in messages:
        speaker = conversation.assistant if message.role == "assistant" else "user"
        utterance = Utterance(id=message.ref, role=message.role, speaker=speaker, text=message.text)
        yield {**utterance, "at": message.at} if message.at else utterance

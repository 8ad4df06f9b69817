"""Any amount of varied, distinct text, recombined from the data sets' sentences with a fixed seed."""

import random
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import count

from benchmarks.datasets import Conversation, Message, sentences

SESSION_LENGTH = 50
LONGEST_FACT = 200


class Filler:
    def __init__(self, conversations: Sequence[Conversation], facts: Sequence[str] = ()) -> None:
        self._random = random.Random(0)
        self._made: set[str] = set()
        self._conversations = conversations
        self._facts = [fact for fact in facts if len(fact) <= LONGEST_FACT]
        self._said = {
            talk.name: [sentence for message in talk.messages for sentence in sentences(message.text)]
            for talk in conversations
        }

    def notes(self) -> Iterator[str]:
        """Two sentences each; with facts at hand, one note in four opens with a fact."""
        while True:
            said = self._said[self._random.choice(self._conversations).name]
            openings = self._facts if self._facts and self._random.random() < 0.25 else said
            yield self._new_text(openings, said)

    def messages(self, first_session: int) -> Iterator[Message]:
        """Sessions between the speakers of one conversation, in their words, three sentences a message."""
        for session in count(first_session):
            talk = self._random.choice(self._conversations)
            speakers = sorted({message.speaker for message in talk.messages})
            at = self._random.choice(talk.messages).at + timedelta(hours=self._random.randint(-9000, 9000))
            said = self._said[talk.name]
            for turn in range(SESSION_LENGTH):
                text = self._new_text(said, said, said)
                yield Message(f"F{session}:{turn}", speakers[turn % len(speakers)], text, at, session)

    def _new_text(self, *pools: Sequence[str]) -> str:
        while (text := " ".join(map(self._random.choice, pools))).casefold() in self._made:
            pass
        self._made.add(text.casefold())
        return text

"""Recording a data set's messages in Engram, and finding them again in what it recalls."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from benchmarks.client import Client, Json
from benchmarks.datasets import Message, whole_message_id


def record(client: Client, messages: Sequence[Message], *, context_per_session: bool = True, **place: str) -> None:
    """Send the messages, and return once all are recallable."""
    contexts = groupby(messages, lambda message: f"session-{message.session}" if context_per_session else "talk")
    sources = [
        client.post("conversations", context=name, messages=list(map(_body, part)), **place) for name, part in contexts
    ]
    client.wait_until_ready(sources)


def message_ids(results: Iterable[Json]) -> list[str]:
    """The messages behind recall's results, in order. A memory that cites several takes a place for each."""
    return [whole_message_id(ref) for result in results for ref in result["provenance"]["refs"]]


def _body(message: Message) -> Json:
    return {"id": message.id, "speaker": message.speaker, "text": message.text, "at": message.at.isoformat()}

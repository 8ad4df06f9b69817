"""The one function that talks to the operator's OpenAI-compatible endpoint."""

import time
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import cache
from typing import TYPE_CHECKING
from uuid import UUID

from django.conf import settings
from django.dispatch import Signal
from pydantic import BaseModel, ValidationError

from accounts.ids import new_id
from memories.language_model.faults import Fault, Malformed, Refused, Unreachable

if TYPE_CHECKING:
    from openai import OpenAI

MOST_REPLY_TOKENS = 2000
CHARACTERS_PER_TOKEN = 4
# For a server that ignores the limit on tokens.
LONGEST_REPLY = 4 * CHARACTERS_PER_TOKEN * MOST_REPLY_TOKENS

# Both come with `call` (an id), `payer`, `purpose` and `usage`, outside any transaction. `calling` has the most
# that the call should use, and a receiver stops it by raising `Refused`. `spent` follows, however the call ends.
calling = Signal()
spent = Signal()


@dataclass(frozen=True)
class Payer:
    organization_id: int
    user_id: UUID


@dataclass(frozen=True)
class Prompt:
    purpose: str
    instructions: str
    # JSON. Users' words go here and never in the instructions.
    data: str
    schema: type[BaseModel]


class Usage(BaseModel):
    prompt_tokens: int = 0
    completion_tokens: int = 0


class _Delta(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    delta: _Delta = _Delta()


class _Chunk(BaseModel):
    choices: list[_Choice]
    usage: Usage | None = None


def is_configured() -> bool:
    return bool(settings.ENGRAM_LANGUAGE_MODEL)


def model_label() -> str:
    """How provenance and answers name the model, within the column's width."""
    return f"model-1:{settings.ENGRAM_LANGUAGE_MODEL.rpartition('/')[2]}"[:40]


def talk(payer: Payer | None, prompt: Prompt, deadline: float) -> Generator[str, None, None]:
    """One attempt at a reply, in pieces as they come, or a `Fault`. Only the operator's own check has no payer."""
    asked = len(prompt.instructions + prompt.data) // CHARACTERS_PER_TOKEN
    # In some scripts a token is a single byte.
    most = Usage(prompt_tokens=len((prompt.instructions + prompt.data).encode()), completion_tokens=MOST_REPLY_TOKENS)
    call = new_id()
    calling.send(Prompt, call=call, payer=payer, purpose=prompt.purpose, usage=most)
    reported, written = None, 0
    try:
        for chunk in _chunks(prompt, deadline):
            reported = chunk.usage or reported
            piece = "".join(choice.delta.content or "" for choice in chunk.choices)
            written += len(piece)
            if written > LONGEST_REPLY:
                raise Malformed("its reply does not end")
            yield piece
    finally:
        guessed = Usage(prompt_tokens=asked if written else 0, completion_tokens=written // CHARACTERS_PER_TOKEN)
        spent.send(Prompt, call=call, payer=payer, purpose=prompt.purpose, usage=reported or guessed)


def _chunks(prompt: Prompt, deadline: float) -> Iterator[_Chunk]:
    has_begun = False
    # Lines, because the client's own stream would skip keep-alive comments for ever, past any deadline.
    for line in _lines(prompt, min(settings.ENGRAM_LANGUAGE_MODEL_SILENCE_SECONDS, deadline - time.monotonic())):
        if time.monotonic() > deadline:
            # A model that is slow over one long text may still serve the next caller.
            raise Refused("it did not finish in time", is_outage=not has_begun)
        field, _, event = line.partition(":")
        if field == "data" and event.strip() != "[DONE]":
            has_begun = True
            try:
                yield _Chunk.model_validate_json(event)
            except ValidationError:
                raise Unreachable("it sent something other than a chat completion") from None
    if not has_begun:
        raise Unreachable("it sent no stream of a chat completion")


def _lines(prompt: Prompt, timeout: float) -> Iterator[str]:
    import httpx2  # These take most of a second to load, so only an installation that uses them does.
    import openai

    client = _client(settings.ENGRAM_LANGUAGE_MODEL_URL, settings.ENGRAM_LANGUAGE_MODEL_API_KEY)
    schema = prompt.schema.model_json_schema()
    try:
        with client.chat.completions.with_streaming_response.create(
            model=settings.ENGRAM_LANGUAGE_MODEL,
            messages=[{"role": "system", "content": prompt.instructions}, {"role": "user", "content": prompt.data}],
            response_format={
                "type": "json_schema",
                "json_schema": {"name": prompt.purpose, "strict": True, "schema": schema},
            },
            max_completion_tokens=MOST_REPLY_TOKENS,
            stream=True,
            stream_options={"include_usage": True},
            timeout=max(timeout, 0.01),
        ) as response:
            yield from response.iter_lines()
    # An endpoint's own message may quote the request, so none is passed on.
    except openai.APIStatusError as error:
        raise _fault_for(error.status_code, error.response.headers.get("Retry-After", "")) from None
    except (openai.APITimeoutError, httpx2.TimeoutException):
        raise Unreachable("it did not answer in time") from None
    except (openai.OpenAIError, httpx2.HTTPError):
        raise Unreachable("the connection failed") from None


@cache
def _client(url: str, key: str) -> "OpenAI":
    from openai import OpenAI, omit

    # Left alone, the client would describe this machine and send on the OPENAI_* variables of the operator's shell.
    described = ("Lang", "Package-Version", "OS", "Arch", "Runtime", "Runtime-Version", "Async")
    unsent = ["OpenAI-Organization", "OpenAI-Project", *(f"X-Stainless-{name}" for name in described)]
    headers = dict.fromkeys(unsent, omit)
    return OpenAI(base_url=url, api_key=key or "none", max_retries=0, default_headers=headers)  # type: ignore[arg-type]


def _fault_for(status: int, retry_after: str) -> Fault:
    if status in (408, 429) or status >= 500:
        return Unreachable(f"it answered {status}", wait=_seconds(retry_after))
    # A wrong key or name fails every call; any other refusal may be about this one alone.
    return Refused(f"it answered {status}", is_outage=status in (401, 402, 403, 404))


def _seconds(retry_after: str) -> float:
    try:
        return float(retry_after) if retry_after[:1].isdigit() else _until(retry_after)
    except ValueError:
        return 0


def _until(date: str) -> float:
    return parsedate_to_datetime(date).timestamp() - time.time()

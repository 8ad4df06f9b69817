"""Asking the model from inside a transaction, while holding neither it, nor its locks, nor its connection.

Work that calls `consult` is interrupted and rolled back. The model is asked, and the work runs again from the start and
finds the answers waiting. So its caller is checked afresh, and an answer about text that has since changed, gone or
become unreadable is never used.
"""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial, wraps
from typing import Any, ParamSpec, TypeVar

from celery import current_app
from django.conf import settings
from django.db import connection

from memories.language_model.asking import Found, Inquiry, ask, is_available
from memories.language_model.client import Payer, Prompt, is_configured

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


@dataclass
class _Consultation:
    answers: dict[tuple[Payer, Prompt], list[Any] | None] = field(default_factory=dict)
    # Each interrupts once, so that the work runs a bounded number of times.
    purposes: set[tuple[Payer, str]] = field(default_factory=set)


class _Interruption(BaseException):
    """No `Exception`, which the work would take for its own failure."""

    def __init__(self, payer: Payer, inquiries: Sequence[Inquiry[Any]]) -> None:
        self.payer, self.inquiries = payer, inquiries


class _Postponed(Exception):
    pass


_current: ContextVar[_Consultation | None] = ContextVar("consultation", default=None)
# A worker has few threads, and its other tasks must not wait for the model.
_one_task_at_a_time = threading.Lock()
# The tasks that wait for it, each once. If the process ends first, the sweeps find their rows.
_waiting: OrderedDict[tuple[str, tuple[Any, ...], tuple[Any, ...]], None] = OrderedDict()


def consult(payer: Payer, inquiries: Sequence[Inquiry[Found]]) -> list[list[Found] | None]:
    """The findings for each inquiry, or None where the local path must serve, as it must outside `consulting`."""
    consultation = _current.get()
    if consultation is None or not inquiries:
        return [None] * len(inquiries)
    purpose = (payer, inquiries[0].purpose)
    if purpose not in consultation.purposes and is_available():
        consultation.purposes.add(purpose)
        raise _Interruption(payer, inquiries)
    return [consultation.answers.get((payer, inquiry.prompt)) for inquiry in inquiries]


def consulting(work: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Let a request's work consult the model. It must open its own transaction. This is also a Django middleware."""

    def run(*args: Arguments.args, **options: Arguments.kwargs) -> Result:
        if not is_configured():
            return work(*args, **options)
        return _run(partial(work, *args, **options), settings.ENGRAM_LANGUAGE_MODEL_REQUEST_SECONDS, threading.Lock())

    return run


def consulting_task(task: Callable[Arguments, None]) -> Callable[Arguments, None]:
    """The same for a task. While another has the model, it frees its thread and is sent again in its turn."""

    @wraps(task)
    def run(*args: Arguments.args, **options: Arguments.kwargs) -> None:
        try:
            _run(partial(task, *args, **options), settings.ENGRAM_LANGUAGE_MODEL_TASK_SECONDS, _one_task_at_a_time)
        except _Postponed:
            _waiting.setdefault((f"{task.__module__}.{task.__name__}", args, tuple(options.items())))
        finally:
            _resume_one()

    return run


def _resume_one() -> None:
    if _waiting and not _one_task_at_a_time.locked():
        with suppress(KeyError):  # Another thread took the last.
            (name, args, options), _ = _waiting.popitem(last=False)
            current_app.send_task(name, args, dict(options), retry=False)


def hand_back_connection() -> None:
    if not connection.in_atomic_block:
        connection.close()


def _run(work: Callable[[], Result], patience: float, turn: threading.Lock) -> Result:
    consultation, deadline = _Consultation(), time.monotonic() + patience
    marker = _current.set(consultation)
    try:
        while True:
            try:
                return work()
            except _Interruption as interruption:
                _answer(interruption, consultation, deadline, turn)
    finally:
        _current.reset(marker)


def _answer(asked: _Interruption, consultation: _Consultation, deadline: float, turn: threading.Lock) -> None:
    if not turn.acquire(blocking=False):
        raise _Postponed
    try:
        hand_back_connection()
        started, longest = time.monotonic(), 0.0
        for inquiry in asked.inquiries:
            # A call that the deadline cuts short is paid for and wasted.
            if started + 1.5 * longest < deadline:
                consultation.answers[asked.payer, inquiry.prompt] = ask(asked.payer, inquiry, deadline)
            started, longest = time.monotonic(), max(longest, time.monotonic() - started)
    finally:
        turn.release()

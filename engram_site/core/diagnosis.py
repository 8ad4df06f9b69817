"""Checks a running core as its users meet it: a real write, a trip through the worker, and a recall."""

import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Any

import httpx
import psutil

from engram_site.core import preparation, processes
from engram_site.core.errors import CoreError
from engram_site.core.home import Home, read_if_present
from engram_site.core.parts import BEAT_PULSE

LEAST_FREE_BYTES = 200_000_000


@dataclass(frozen=True)
class Finding:
    check: str
    ok: bool
    detail: str


def diagnose(home: Home, *, patience: float) -> Iterator[Finding]:
    if not processes.find(home):
        yield Finding("core", False, "Engram is not running. Start it with `engram serve`.")
        return
    yield _attempt("disk", partial(_check_disk, home))
    for role in processes.expected_roles(home):
        yield _attempt(role, partial(_check_process, home, role))
    headers = {"Authorization": f"Bearer {read_if_present(home.owner_token_file)}".strip()}
    url = f"{home.launch().local_url}/api/v1/"
    with httpx.Client(base_url=url, headers=headers, timeout=patience, trust_env=False) as client:
        yield from RoundTrip(home, client, patience).findings()
    yield (loaded := _attempt("settings", partial(_load_settings, home)))
    if loaded.ok:
        yield _attempt("trail", partial(_check_trail, home))
        yield _attempt("vault", check_stores)
        yield _attempt("model", partial(check_language_model, home, patience))


def _attempt(check: str, run: Callable[[], str]) -> Finding:
    try:
        return Finding(check, True, run())
    except CoreError as error:
        return Finding(check, False, str(error))


def _check_disk(home: Home) -> str:
    free = shutil.disk_usage(home.path).free
    if free < LEAST_FREE_BYTES:
        raise CoreError(f"Only {free // 10**6} MB is free under {home.path}. Make room before writes fail.")
    return f"{free / 10**9:.1f} GB free"


def _check_process(home: Home, role: str) -> str:
    advice = f"See {home.logs / role}.log; `engram stop` and `engram serve` restart it."
    for member in processes.find(home, [role]):
        with suppress(psutil.NoSuchProcess):
            if member.process.status() == psutil.STATUS_STOPPED:
                raise CoreError(f"The {role} process (pid {member.process.pid}) is suspended. {advice}")
            if role == "beat" and not _beat_has_pulse(home):
                raise CoreError(f"The beat process is not scheduling tasks. {advice}")
            return f"pid {member.process.pid}"
    raise CoreError(f"The {role} process is not running. {advice}")


def _load_settings(home: Home) -> str:
    preparation.load_project(home)
    return "they load"


def _check_trail(home: Home) -> str:
    from django.db import DatabaseError, connection

    preparation.check_database(home)
    started = time.time()
    for member in processes.find(home, ["supervisor"]):
        with suppress(psutil.NoSuchProcess):
            started = member.process.create_time()
    try:
        return check_sealing(home, datetime.fromtimestamp(started, UTC))
    except DatabaseError as error:
        raise CoreError(f"The audit trail could not be read: {error}") from None
    finally:
        connection.close()
        connection.close_pool()  # type: ignore[attr-defined]


def check_sealing(home: Home, running_since: datetime) -> str:
    from trail.sealing import stalled_organizations

    if stalled := stalled_organizations(running_since):
        raise CoreError(
            f"Sealing has stopped, and events wait in organization {', '.join(map(str, stalled))}. "
            f"Its log was changed, the secret key was, or the task does not run. See {home.logs / 'worker.log'}."
        )
    return "no event is overdue for sealing"


def check_stores() -> str:
    from vault.stores.store import stores

    if failing := [store.label for store in stores() if not store.works()]:
        raise CoreError(f"The vault cannot write to and read from {', '.join(failing)}. Check ENGRAM_VAULT_STORES.")
    return "each store took a file and gave it back"


def check_language_model(home: Home, patience: float) -> str:
    name = home.setting("ENGRAM_LANGUAGE_MODEL").strip()
    if not name:
        return "no language model is set, and none is needed"
    from memories.language_model.checking import passes_trial
    from memories.language_model.faults import Fault

    try:
        passed = passes_trial(patience)
    except Fault as fault:
        raise CoreError(
            f"The language model {name} failed: {fault}. Engram works without it meanwhile. "
            "Check ENGRAM_LANGUAGE_MODEL_URL, ENGRAM_LANGUAGE_MODEL and ENGRAM_LANGUAGE_MODEL_API_KEY."
        ) from None
    if not passed:
        return f"{name} replies, but gave no sound answer to a trial question: it may be too small to help"
    return f"{name} answered a trial question and cited its source"


def _beat_has_pulse(home: Home) -> bool:
    try:
        return time.time() - home.ready_file("beat").stat().st_mtime < 3 * BEAT_PULSE
    except FileNotFoundError:
        return False


class RoundTrip:
    """Works in a context of its own in the owner's account, and deletes it afterwards."""

    def __init__(self, home: Home, client: httpx.Client, patience: float) -> None:
        self.home, self.client, self.patience = home, client, patience
        self.code = secrets.token_hex(6)
        self.context = ""
        self.written: set[str] = set()

    def findings(self) -> Iterator[Finding]:
        try:
            yield (written := _attempt("write", self.write))
            if written.ok:
                yield _attempt("queue", self.pass_through_worker)
                yield _attempt("recall", self.recall)
        finally:
            cleaned = _attempt("clean-up", self.clean_up) if self.context else None
        if cleaned:
            yield cleaned

    def write(self) -> str:
        self.context = self.call("POST", "contexts", name=f"doctor-{self.code}")["id"]
        note = f"The doctor's check code is {self.code}."
        reply = self.call("POST", "remember", note=note, context=self.context)
        self.written = {memory["id"] for memory in reply.get("memories", [])}
        if not self.written:
            raise CoreError(f"A note was accepted, but no memory came of it. See {self.home.logs / 'web.log'}.")
        return "a note was kept"

    def pass_through_worker(self) -> str:
        message = {"speaker": "doctor", "text": "This message passes through the task queue."}
        began = time.monotonic()
        source = self.call("POST", "conversations", context=self.context, messages=[message])
        while source["status"] == "pending" and time.monotonic() - began < self.patience:
            time.sleep(0.05)
            source = self.call("GET", f"sources/{source['id']}")
        if source["status"] == "ready":
            return f"the worker derived a conversation in {time.monotonic() - began:.1f} s"
        why = source["error"] or f"no answer in {self.patience:g} s: it is dead, hung or far behind"
        raise CoreError(f"The worker did not derive a conversation ({why}). See {self.home.logs / 'worker.log'}.")

    def recall(self) -> str:
        results = self.call("POST", "recall", query=f"doctor's check code {self.code}", context=self.context)["results"]
        if not self.written & {memory["id"] for memory in results}:
            raise CoreError("The note that was just kept was not recalled.")
        return "the note was found"

    def clean_up(self) -> str:
        self.call("DELETE", f"contexts/{self.context}")
        return "the check's memories were deleted"

    def call(self, method: str, path: str, **body: object) -> Any:
        try:
            reply = self.client.request(method, path, json=body or None)
        except httpx.HTTPError as error:
            raise CoreError(f"The web process did not answer ({error}). See {self.home.logs / 'web.log'}.") from error
        if reply.status_code == httpx.codes.UNAUTHORIZED:
            raise CoreError("The owner's saved token was refused. `engram serve` saves a new one.")
        if reply.is_error:
            raise CoreError(f"{method} {path} answered {reply.status_code}. See {self.home.logs / 'web.log'}.")
        return reply.json() if reply.content else None

"""What the model adds to keeping, recaps and conflicts, and that each works when it fails."""

import re
import threading

import httpx
import psycopg
import pytest
from django.db import connection

from accounts.secrets import organization_of
from memories.language.contradiction import compare
from memories.language_model import consulting
from memories.tasks import derive_source
from suggestions import conflicts
from suggestions.tasks import judge_pair
from tests.cast import person, run_worker
from tests.language_model import LABEL, Status, sentence
from tests.loopback import loopback_url  # noqa: F401

ABOUT = "Kestrel is our billing service. " + "Invoices are rendered nightly and mailed to every customer. " * 9
PORT = "The service listens on port 8443 behind the gateway."
ALONE = "The Kestrel billing service listens on port 8443 behind the gateway."
LONG_NOTE = f"{ABOUT}\n\n{PORT}"


def rewriting(original, text, **fields):
    def reply(data):
        number = next(said["number"] for said in data["statements"] if said["text"] == original)
        return [{"number": number, "quote": original, "text": text, "entities": [], "type": "architectural", **fields}]

    return reply


def derivers(memories):
    return {memory["text"]: memory["provenance"]["deriver"] for memory in memories}


def test_a_long_note_is_reworded_before_it_is_kept_and_its_provenance_says_so(ana, model):
    model.says(rewriting(PORT, ALONE, entities=["billing service", "Nowhere"], type="terminological"))

    *others, last = ana.post("remember", note=LONG_NOTE)["memories"]

    told = last["provenance"]
    assert (last["text"], told["deriver"], LONG_NOTE[told["start"] : told["end"]]) == (ALONE, LABEL, PORT)
    assert last["type"] == "terminological"
    assert "billing service" in last["entities"] and "Nowhere" not in last["entities"]
    assert set(derivers(others).values()) == {"local-1"}
    assert ana.recall("Kestrel port")[0] == ALONE
    assert len(ana.get("sources")["results"]) == 1


def test_a_note_sent_again_merges_however_the_model_words_it(ana, model):
    reworded = "The billing service Kestrel listens on port 8443 behind the gateway."
    model.says(rewriting(PORT, ALONE), rewriting(PORT, reworded))

    first, second = (ana.post("remember", note=LONG_NOTE)["memories"][-1] for _ in range(2))

    assert first["id"] == second["id"] and len(model.requests) == 2


@pytest.mark.parametrize(
    "reply",
    [Status(503), rewriting(PORT, ALONE.replace("8443", "443")), rewriting(PORT, "Kestrel is behind the gateway.")],
    ids=["down", "another number", "a fact lost"],
)
def test_a_note_is_kept_in_its_own_words_when_the_model_fails(ana, model, reply):
    model.says(reply)

    assert derivers(ana.post("remember", note=LONG_NOTE)["memories"])[PORT] == "local-1"
    assert len(model.requests) == 3


def test_a_short_note_never_waits_for_the_model(ana, model):
    assert ana.remember(PORT)["text"] == PORT
    assert not model.requests


MESSAGES = [
    {"speaker": "Dana", "text": "I met Marek at the conference."},
    {"speaker": "Ben", "text": "Nice!"},
    {"speaker": "Dana", "text": "He maintains the ledger library."},
]


def test_every_message_of_a_transcript_stays_recallable(ana, model):
    model.says(rewriting("He maintains the ledger library.", "Marek maintains the ledger library."))
    ana.post("conversations", context="talk", messages=MESSAGES)

    run_worker()

    assert derivers(ana.get("memories")["results"]) == {
        "I met Marek at the conference.": "local-1",
        "Nice!": "local-1",
        "Marek maintains the ledger library.": LABEL,
    }


def test_a_task_frees_its_thread_while_another_has_the_model_and_is_sent_again_after(ana, model, monkeypatch):
    sent = []
    monkeypatch.setattr(consulting.current_app, "send_task", lambda name, args, *rest, **how: sent.append((name, args)))
    first, second = (ana.post("conversations", context=name, messages=MESSAGES)["id"] for name in ("one", "two"))
    organization = organization_of(ana.token)

    with consulting._one_task_at_a_time:
        derive_source(organization, second)
        derive_source(organization, second)
    assert ana.get(f"sources/{second}")["status"] == "pending" and not model.requests and not sent

    derive_source(organization, first)
    assert sent == [(derive_source.name, (organization, second))] and not consulting._waiting


DECIDED = "After a long argument we decided to use Postgres for the ledger."


@pytest.mark.parametrize("works", [True, False])
def test_a_recap_is_drafted_by_the_model_or_else_by_the_filter(ana, model, works):
    ana.post("conversations", context="talk", messages=[{"speaker": "user", "text": DECIDED}])
    run_worker()
    point = {"number": 1, "quote": "use Postgres", "text": "The ledger uses Postgres.", "section": "Decisions"}
    model.says([point, {**point, "text": "The ledger uses Oracle."}] if works else Status(500))

    recap = ana.post("reflect", context="talk")

    kept = derivers(ana.post(f"recaps/{recap['id']}/accept")["memories"])
    assert kept == ({point["text"]: LABEL} if works else {DECIDED: "local-1"})
    assert [item["evidence"] for item in recap["items"]] == [DECIDED]


@pytest.mark.parametrize(("verdict", "quote", "filed"), [(True, "", 1), (False, "", 0), (True, "never said this", 0)])
def test_the_model_judges_an_unsure_pair_in_a_task(ana, model, monkeypatch, verdict, quote, filed):
    older, newer = "The backup job writes to tape.", "The backup job writes to cloud storage."
    assert compare(older, newer) == "unsure"
    queued = []
    monkeypatch.setattr(conflicts, "queue", lambda task, *arguments: queued.append(arguments))
    model.says([{"older_quote": quote or older, "newer_quote": newer, "conflict": verdict}])
    ana.remember(older)
    assert ana.post("remember", note=newer)["conflicts"] == [] and not model.requests

    [arguments] = queued
    judge_pair(*arguments)
    judge_pair(*arguments)

    items = [item for recap in ana.get("inbox", kind="conflict")["results"] for item in recap["items"]]
    assert [[memory["text"] for memory in item["about"]] for item in items] == [[older, newer]] * filed
    assert ana.reads() == {older, newer}


def test_nothing_is_held_while_the_model_talks(model, loopback_url):  # noqa: F811
    ana, held, go_on = person("ana"), [], threading.Event()
    browser, params = ana.browser(), connection.get_connection_params()
    params = {name: params[name] for name in ("dbname", "user", "host", "port") if params.get(name)}

    def looking(reply):
        def look(data):
            pool = connection.pool.get_stats()
            with psycopg.connect(**params) as outside:
                busy = "SELECT pid FROM pg_stat_activity WHERE xact_start IS NOT NULL AND usename = current_user"
                transactions = outside.execute(f"{busy} AND pid <> pg_backend_pid()").fetchall()
            held.append((transactions, pool["pool_size"] - pool["pool_available"]))
            return reply(data)

        return look

    def answer(data):
        return [sentence(data, "port 8443", "Kestrel listens on port 8443.")]

    def pausing(data):
        return [*answer(data), go_on, sentence(data, "behind the gateway", "It is behind the gateway.")]

    model.says(*map(looking, [rewriting(PORT, ALONE), rewriting(PORT, ALONE), answer, pausing]))
    browser.get("/chat")
    cookies = {name: cookie.value for name, cookie in browser.cookies.items()}
    headers = {"Authorization": f"Bearer {ana.token}", "X-CSRFToken": cookies["csrftoken"]}
    connection.close()
    with httpx.Client(base_url=loopback_url, headers=headers, cookies=cookies, timeout=30, trust_env=False) as web:
        kept = web.post("/api/v1/remember", json={"note": LONG_NOTE}, headers={"Idempotency-Key": "once"})
        call = {"name": "remember", "arguments": {"note": LONG_NOTE}}
        by_tool = web.post("/mcp", json={"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call})
        asked = web.post("/api/v1/ask", json={"question": "Which port does Kestrel listen on?"})
        page = web.post("/chat/new", data={"message": "Which port does Kestrel listen on?"}, follow_redirects=True)
        with web.stream("POST", re.search(r'/chat/turns/[^"]+/write', page.text)[0]) as response:
            lines = response.iter_lines()
            early = next(lines)
            go_on.set()
            *_, last = lines

    assert ALONE in kept.text and ALONE in by_tool.text and asked.json()["answered_by"] == LABEL
    assert "Kestrel listens on port 8443." in early and "It is behind" not in early and "It is behind" in last
    assert held == [([], 0)] * 4

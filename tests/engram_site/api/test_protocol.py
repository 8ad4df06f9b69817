import logging

import jsonschema
import pytest
from django.core.management import call_command
from django.test import Client

from engram_site.logs import DiscreetFormatter


def test_a_misspelled_field_is_a_400_that_names_it(ana):
    response = ana.send("POST", "recall", {"query": "x", "projcet": "shop"})

    assert (response.status_code, response["Content-Type"]) == (400, "application/problem+json")
    assert response.json()["code"] == "invalid"
    assert "projcet" in response.json()["errors"]
    ana.get("memories", projcet="shop", expect=400)
    ana.post("conversations", context="c", messages=[{"speaker": "a", "text": "b", "time": "x"}], expect=400)


@pytest.mark.parametrize("bad", ["a\x00b", "a\ud800b"])
@pytest.mark.parametrize("field", ["note", "intent", "context", "project", "tags", "metadata"])
def test_bad_unicode_is_a_400_that_names_the_field(ana, field, bad):
    value = {"tags": [bad], "metadata": {"k": [{bad: 1}]}}.get(field, bad)

    assert ana.post("remember", **{"note": "Fine.", field: value}, expect=400)["detail"].startswith(field)


@pytest.mark.parametrize(
    "body",
    [
        "{",
        "[1]",
        "[" * 100_000,
        b"\xff\xfe\xfd",
        '{"note": "x", "metadata": {"n": NaN}}',
        '{"note": "x", "metadata": {"n": 1e999}}',
        '{"note": "x", "metadata": {"n": 99999999999999999999999}}',
        '{"note": "x", "metadata": ' + '{"a":' * 30 + "1" + "}" * 31,
        '{"note": "x", "occurred_at": "banana"}',
        '{"note": "x", "occurred_at": "0001-01-01T00:00:00+14:00"}',
        '{"note": "x", "exposure": "public"}',
        '{"note": {"a": 1}}',
        '{"note": "\\ufeff "}',
        '{"note": "x", "\\ud800": 1}',
        '{"note": "' + "x" * 100_001 + '"}',
    ],
    ids=lambda body: ascii(body)[:60],
)
def test_a_bad_body_is_a_400_and_keeps_nothing(ana, body):
    assert ana.send("POST", "remember", body).status_code == 400
    assert ana.get("sources")["results"] == []


def test_input_past_a_limit_is_refused(ana):
    assert ana.send("POST", "remember", " " * 11_000_000).status_code == 413
    ana.post("remember/batch", items=[{"note": "x"}] * 1001, expect=400)
    ana.get("memories", limit=201, expect=400)


def test_loosely_written_input_means_what_it_says(ana):
    body = '\ufeff{"note": "Fine.", "tags": "[\\"a\\"]", "exposure": "Private", "context": null,'
    body += '"occurred_at": "2024-02-03"}'

    [memory] = ana.send("POST", "remember", body.encode()).json()["memories"]

    assert (memory["tags"], memory["exposure"], memory["occurred_at"]) == (["a"], "private", "2024-02-03T00:00:00Z")


def test_wrong_paths_and_methods_are_problem_documents(ana):
    assert ana.get("memories/", expect=404)["code"] == "not_found"
    assert ana.get("memories/not-an-id", expect=404)["code"] == "not_found"
    assert ana.get("projects/a%00b", expect=400)["code"] == "invalid"
    assert ana.send("PUT", "memories")["Allow"] == "GET"


def test_following_next_lists_everything_once(ana):
    ana.post("remember/batch", items=[{"note": f"Fact {n}"} for n in range(5)])
    page = ana.get("memories", limit=2)
    texts = [memory["text"] for memory in page["results"]]
    while page["next"]:
        page = ana.get(page["next"])
        texts += [memory["text"] for memory in page["results"]]

    assert texts == [f"Fact {n}" for n in reversed(range(5))]
    ana.get("memories", cursor="banana", expect=400)


def test_a_retry_with_the_same_key_gets_the_first_reply(ana, bo):
    key = {"Idempotency-Key": "k1"}
    first, again = (ana.send("POST", "agents", {"name": "scout"}, key) for _ in range(2))

    assert (again.status_code, again.content) == (201, first.content)
    assert ana.send("POST", "agents", {"name": "other"}, key).json()["code"] == "idempotency_key_reused"
    assert bo.send("POST", "agents", {"name": "other"}, key).status_code == 201


def test_a_refused_write_does_not_use_up_its_key(ana):
    key, body = {"Idempotency-Key": "k1"}, {"note": "x", "project": "later"}
    assert ana.send("POST", "remember", body, key).status_code == 404
    ana.post("projects", name="later")

    assert ana.send("POST", "remember", body, key).status_code == 201


def test_a_crash_rolls_back_and_logs_no_text(ana, monkeypatch, caplog):
    def crash(actor, rows):
        raise RuntimeError(rows[0].text)

    monkeypatch.setattr("actions.keeping.readers_of", crash)
    with caplog.at_level(logging.ERROR):
        problem = ana.post("remember", note="Quokka facts.", expect=500)

    logged = "".join(DiscreetFormatter().format(record) for record in caplog.records)
    assert "RuntimeError" in logged
    assert "Quokka" not in logged + str(problem)
    assert ana.reads() == set()


def test_the_schema_is_valid_and_describes_real_replies(ana, bo, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    schema = Client().get("/api/v1/schema").json()
    ana.grant(bo, project="shop")

    for caller, path, body in [
        (ana, "remember", {"note": "A fact.", "project": "shop"}),
        (bo, "recall", {"query": "fact"}),
    ]:
        response = caller.send("POST", path, body)
        described = schema["paths"][f"/api/v1/{path}"]["post"]["responses"][str(response.status_code)]
        jsonschema.validate(response.json(), schema | described["content"]["application/json"]["schema"])


def test_the_docs_page_loads_nothing_from_another_host(db):
    page = Client().get("/api/docs")

    assert page.status_code == 200
    assert b"swagger-ui" in page.content
    assert b"https://" not in page.content

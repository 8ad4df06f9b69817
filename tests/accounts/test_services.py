"""A service token gives each of an application's end users a memory of their own."""

import base64
import json

import pytest
from django.core.files.storage import default_storage
from django.test import Client

from accounts.models import Service, User
from accounts.sql import fetch
from memories.models import Context, Project
from tests.cast import Caller, person, run_worker
from tests.documents import upload
from tests.tables import tables_holding

TEA, COFFEE = "I drink tea every morning.", "I drink coffee every evening."
DOCUMENT = b"Zebulon wrote this document about bees."


def service_of(owner, label="chatbot", **fields):
    return Caller(owner.post("tokens", label=label, service=True, **fields)["token"], label)


def subjects_of(owner, service="chatbot"):
    return {subject["name"] for subject in owner.get(f"services/{service}/subjects")["results"]}


@pytest.fixture
def chatbot(ana):
    return service_of(ana)


def test_each_subject_has_a_memory_of_its_own(ana, bo, chatbot):
    ana.remember("I drink water at noon.")
    kept = chatbot.as_subject("auth0|Zoë").post("remember", note=TEA, context="chat")
    chatbot.as_subject("auth0|zoë").remember(COFFEE, context="chat")

    assert kept["visible_to"] == ["auth0|Zoë"]
    assert chatbot.as_subject("auth0|Zoë").recall("What do I drink?") == [TEA]
    assert chatbot.as_subject("auth0|zoë").reads() == {COFFEE}
    assert ana.reads() == {"I drink water at noon."}
    for other in (chatbot.as_subject("ana"), service_of(ana, "helpdesk"), service_of(bo)):
        assert other.as_subject("ana" if other.headers else "auth0|Zoë").reads() == set()


def test_a_new_token_with_the_same_label_keeps_the_subjects(ana, chatbot):
    chatbot.as_subject("u1").remember(TEA)
    ana.delete(f"tokens/{ana.get('tokens')['results'][0]['id']}")

    chatbot.as_subject("u1").get("memories", expect=401)
    assert service_of(ana, "Chatbot").as_subject("u1").reads() == {TEA}


def test_the_header_goes_with_a_service_token_and_no_other(ana, chatbot):
    assert chatbot.post("recall", query="tea", expect=400)["code"] == "no_subject"
    assert chatbot.as_subject(" ").post("remember", note=TEA, expect=400)["code"] == "no_subject"
    for name in ("u1", ""):
        assert ana.as_subject(name).post("remember", note=TEA, expect=400)["code"] == "not_a_service"
    for name in ("x" * 256, "a\x00b", "\xff"):
        assert chatbot.send("GET", "whoami", headers={"Engram-Subject": name}).status_code == 400
    assert ana.reads() == set()


def test_only_a_write_that_succeeds_creates_a_subject(ana, chatbot):
    reader = chatbot.as_subject("reader")
    assert (reader.recall("tea"), reader.post("brief")["directives"], reader.get("inbox")["results"]) == ([], [], [])
    assert (reader.get("whoami")["name"], reader.get("whoami")["kind"]) == ("reader", "subject")
    reader.post("remember", note=TEA, project="shop", expect=404)
    assert reader.delete("subject")["erased"] == 0
    chatbot.as_subject("writer").remember(TEA)

    assert subjects_of(ana) == {"writer"}
    assert [(service["name"], service["subjects"]) for service in ana.get("services")["results"]] == [("chatbot", 1)]


def test_a_subject_is_no_member_of_the_organization(ana, bo, admin, chatbot):
    subject = chatbot.as_subject("visitor-7")
    subject.remember(TEA)
    subject_id = subject.get("whoami")["id"]

    assert "visitor-7" not in str(admin.get("users")) + admin.browser().get("/admin/accounts/user/").text
    for reference in ("visitor-7", subject_id):
        ana.post("grants", to=reference, project="shop", expect=404)
        ana.post("suggest", to=reference, items=[TEA], expect=404)
        admin.post(f"users/{reference}/disable", expect=404)
    assert subject.post("suggest", to="bo", items=[TEA], expect=404) == subject.post(
        "suggest", to="nobody", items=[TEA], expect=404
    )
    subject.post("mutes", name="bo", expect=404)
    subject.post("tokens", label="mine", expect=403)
    subject.get("tokens", expect=403)
    assert ana.agent("visitor-7").reads() == set()


def test_a_subject_with_a_persons_name_does_not_shadow_their_sign_in(ana, chatbot):
    chatbot.as_subject("cy").remember(TEA)
    person("cy")
    with ana.tenant():
        cy = User.objects.get(name="cy", service=None)
        cy.set_password("a long enough phrase")
        cy.save()

    assert Client().post("/sign-in", {"name": "cy", "password": "a long enough phrase"}).status_code == 302


def test_a_subject_accepts_its_own_suggestions(chatbot):
    subject = chatbot.as_subject("u1")
    subject.post(f"recaps/{subject.post('suggest', items=[TEA])['id']}/accept")
    assert subject.reads() == {TEA}


def test_a_service_token_is_made_only_by_a_person_who_may_share(ana, scout):
    for lesser in (ana.with_token(abilities=["recall", "write"]), ana.with_token(project="shop"), scout):
        lesser.post("tokens", label="chatbot", service=True, expect=403)
    for fields in ({"abilities": ["recall", "share"]}, {"project": "shop"}, {"agent": "scout"}):
        ana.post("tokens", label="chatbot", service=True, expect=400, **fields)
    assert ana.get("services")["results"] == []


def test_subjects_do_not_share_idempotency_keys(chatbot):
    def send(name, note):
        return chatbot.as_subject(name).send("POST", "remember", {"note": note}, {"Idempotency-Key": "1"}).json()

    first = send("u1", TEA)
    assert send("u2", TEA)["visible_to"] == ["u2"]
    assert send("u1", TEA) == first


@pytest.fixture
def subject(chatbot):
    """One that has kept something of every kind, beside another that has not."""
    subject = chatbot.as_subject("zebulon@example.com")
    chatbot.as_subject("u2").remember(COFFEE)
    subject.post("projects", name="zebulon", folder="/zebulon")
    here = {"project": "zebulon", "context": "zebulon-chat"}
    subject.send("POST", "remember", {"note": "Zebulon loves tea.", **here}, {"Idempotency-Key": "1"})
    subject.remember("Zebulon hates tea.", **here)
    subject.post("conversations", messages=[{"speaker": "Zebulon", "text": "I keep bees."}], **here)
    subject.post("observe", messages=[{"role": "user", "text": "Zebulon prefers tabs."}], **here)
    subject.post("suggest", items=["Zebulon plays chess."])
    upload(subject, DOCUMENT)
    run_worker()
    return subject


def test_an_export_holds_all_that_a_subject_kept_and_nothing_else(chatbot, subject):
    subject.post(f"memories/{subject.remember('Zebulon lives in Oslo.')['id']}/retire")

    text = subject.send("GET", "subject/export").getvalue().decode()

    export = json.loads(text)
    assert export["subject"] == "zebulon@example.com"
    assert {memory["status"] for memory in export["memories"]} == {"active", "retired"}
    assert [place["name"] for place in export["projects"] + export["contexts"]] == ["zebulon", "zebulon-chat"]
    assert all(words in text for words in ("loves tea", "I keep bees.", "prefers tabs", "plays chess", "Oslo"))
    assert [base64.b64decode(file["base64"]) for file in export["versions"]] == [DOCUMENT]
    assert COFFEE not in text
    assert json.loads(chatbot.as_subject("nobody").send("GET", "subject/export").getvalue())["memories"] == []


def test_erasing_a_subject_leaves_no_row_file_or_name(ana, chatbot, subject):
    other = chatbot.as_subject("u2")
    subject_id = subject.get("whoami")["id"]
    assert default_storage.exists(subject_id)

    assert subject.send("DELETE", "subject", headers={"Idempotency-Key": "2"}).json()["erased"] == 4

    with ana.tenant():
        fetch("SET CONSTRAINTS ALL IMMEDIATE")
    assert tables_holding(ana, "zebulon") == set()
    assert tables_holding(ana, subject_id) == {"accounts_auditevent"}
    assert not default_storage.exists(subject_id)
    assert (subjects_of(ana), subject.reads(), other.reads()) == ({"u2"}, set(), {COFFEE})


def test_a_service_without_tokens_can_be_erased_whole(ana, chatbot):
    chatbot.as_subject("zebulon").remember(TEA)
    ana.delete("services/chatbot", expect=409)
    ana.delete(f"tokens/{ana.get('tokens')['results'][0]['id']}")

    assert ana.delete("services/chatbot")["erased"] == 1
    assert tables_holding(ana, "zebulon") == tables_holding(ana, TEA) == set()


def test_a_recall_reads_no_rows_of_other_subjects(ana, chatbot):
    subject, crowd = chatbot.as_subject("u1"), 1000
    subject.post("projects", name="app")
    subject.remember(TEA, project="app", context="chat")
    with ana.tenant():
        service = Service.objects.get()
        users = User.objects.bulk_create(User(name=f"other-{n}", service=service) for n in range(crowd))
        projects = Project.objects.bulk_create(Project(owner=user, name="app") for user in users)
        Context.objects.bulk_create(Context(owner=p.owner, project=p, name="chat") for p in projects)
        fetch("ANALYZE accounts_user, memories_project, memories_context")

    def rows_read():
        return fetch("SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class WHERE oid >= 16384")[0][0]

    before = rows_read()
    assert subject.recall("What do I drink?", project="app", context="chat") == [TEA]
    assert 0 < rows_read() - before < crowd / 4

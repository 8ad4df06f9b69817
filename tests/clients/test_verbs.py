"""The methods that no command or example calls."""

import pytest
from engram_client import NotFound


def test_a_belief_is_corrected_checked_retired_and_restored(ana):
    engram = ana.api.using(project="shop")
    [old] = engram.remember("The staging database listens on port 5432.")["memories"]
    [new] = engram.correct(old["id"], "The staging database listens on port 6543.")["memories"]
    assert [version["id"] for version in engram.history(new["id"])["versions"]] == [old["id"], new["id"]]
    assert engram.check(new["text"])["verdict"] == "supported"
    assert [memory["id"] for memory in engram.ask("Which port does staging use?")["citations"]] == [new["id"]]
    assert engram.feedback(new["id"], "negative")["activation"] < new["activation"]
    assert (engram.retire(new["id"])["status"], engram.restore(new["id"])["status"]) == ("retired", "active")
    assert engram.update_memory(new["id"], commitment="locked")["commitment"] == "locked"
    assert "6543" in engram.brief()["text"] and engram.audience(new["id"])["visible_to"] == ["ana"]


def test_suggestions_are_decided_item_by_item(ana, bo):
    bo.api.suggest(["Tea is at four.", {"note": "Lunch is at noon."}], to="ana")
    [recap] = ana.api.inbox(sender="bo")
    tea, lunch = (item["id"] for item in recap["items"])
    ana.api.accept(recap["id"], [{"id": tea, "note": "Tea is at five."}], project="shop")
    ana.api.reject(recap["id"], [lunch])
    assert ana.texts() == {"Tea is at five."} and list(ana.api.inbox()) == []


def test_a_document_comes_back_byte_for_byte(ana, tmp_path):
    (file := tmp_path / "kiln é.md").write_bytes(b"# Kiln\r\n\r\nThe kiln is fired on Mondays.\r\n")
    saved = ana.api.save_artifact(file, project="shop")
    assert ana.api.save_article("The kiln is fired on Fridays.", id=saved["id"])["version"] == 2
    assert [artifact["id"] for artifact in ana.api.artifacts()] == [saved["id"]]
    assert ana.api.artifact_content(saved["id"], version=1) == file.read_bytes()
    ana.api.delete_artifact(saved["id"])
    with pytest.raises(NotFound):
        ana.api.artifact_content(saved["id"])


def test_an_organizations_note_is_listed_for_its_members(admin, bo):
    note = admin.api.create_note("Reviews", "Every change has a second reader.", purpose="constraint")
    assert [(listed["id"], listed["title"]) for listed in bo.api.notes()] == [(note["id"], "Reviews")]

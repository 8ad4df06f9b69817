import pytest

from memories.models import Excerpt, Source
from memories.tasks import derive_source
from tests.cast import run_worker
from tests.documents import pdf, upload

DEPLOYS, BACKUPS, PAGER = "Deploys leave on Tuesdays.", "Backups are kept in Oslo.", "The pager goes to Bo first."


def write(caller, *paragraphs, **fields):
    saved = caller.post("artifacts", **{"title": "Ops", "text": "\n\n".join(paragraphs), **fields})
    run_worker()
    return saved["id"]


def by_text(caller, **filters):
    return {memory["text"]: memory for memory in caller.get("memories", limit=200, **filters)["results"]}


def content(caller, path):
    return b"".join(caller.send("GET", path).streaming_content)


def test_a_memory_cites_title_page_and_quote_and_the_bytes_come_back_exactly(ana):
    file = pdf(DEPLOYS, BACKUPS, title="Runbook")
    saved = upload(ana, file, "misnamed.txt", project="shop")
    assert (saved["status"], saved["version"], saved["cid"][:7]) == ("pending", 1, "bafkrei")
    run_worker()
    hit = ana.post("recall", query="Where are backups kept?")["results"][0]
    assert (hit["text"], hit["importance"], hit["provenance"]["channel"]) == (BACKUPS, 0.8, "artifact")
    citation = hit["provenance"]["citation"]
    assert (citation["title"], citation["page"], citation["quote"]) == ("Runbook", 2, BACKUPS)
    assert content(ana, f"artifacts/{saved['id']}/content") == file
    assert ana.get(f"artifacts/{hit['id']}/text")["text"].split() == f"{DEPLOYS} {BACKUPS}".split()


def test_two_articles_with_one_title_are_two_articles(ana):
    first, second = write(ana, DEPLOYS, title="Today"), write(ana, BACKUPS, title="Today")
    assert [ana.get(f"artifacts/{id}/text")["text"] for id in (first, second)] == [DEPLOYS, BACKUPS]
    assert first in ana.get("artifacts/today/text", expect=409)["detail"]
    assert ana.reads() == {DEPLOYS, BACKUPS}


def test_a_fact_after_two_thousand_words_of_filler_is_recalled(ana):
    filler = " ".join(f"Meeting {n} went over the agenda and nothing much was decided." for n in range(182))
    write(ana, f"{filler} The boiler room code is 4417.")
    assert "4417" in ana.recall("What is the boiler room code?")[0]


def test_a_new_version_derives_only_what_changed(ana, bo):
    id = write(ana, DEPLOYS, BACKUPS)
    before = by_text(ana)
    ana.patch(f"memories/{before[DEPLOYS]['id']}", commitment="locked")
    ana.grant(bo, memory=before[DEPLOYS]["id"])
    write(ana, PAGER, DEPLOYS, id=id)
    kept = by_text(ana)[DEPLOYS]
    assert (kept["id"], kept["commitment"]) == (before[DEPLOYS]["id"], "locked")
    assert kept["provenance"]["citation"]["version"] == 2
    assert (ana.reads(), ana.reads(status="retired"), bo.reads()) == ({DEPLOYS, PAGER}, {BACKUPS}, {DEPLOYS})
    assert ana.get(f"sources/{id}")["passages"] == 3
    assert content(ana, f"artifacts/{id}/content?version=1").decode() == f"{DEPLOYS}\n\n{BACKUPS}"


def test_words_that_return_restore_their_memory_unless_the_owner_retired_it(ana):
    id = write(ana, DEPLOYS, BACKUPS, PAGER)
    before = by_text(ana)
    ana.post(f"memories/{before[PAGER]['id']}/retire")
    write(ana, DEPLOYS, id=id)
    write(ana, DEPLOYS, BACKUPS, PAGER, id=id)
    assert ana.reads() == {DEPLOYS, BACKUPS}
    assert by_text(ana)[BACKUPS]["id"] == before[BACKUPS]["id"]


def test_an_erased_memory_never_comes_back(ana):
    id = write(ana, DEPLOYS, BACKUPS)
    assert [s["id"] for s in ana.delete(f"memories/{by_text(ana)[BACKUPS]['id']}")["remaining_sources"]] == [id]
    with ana.tenant():
        assert "Oslo" not in str(list(Excerpt.objects.values()))
    for version in ([BACKUPS, DEPLOYS], [DEPLOYS], [DEPLOYS, "## Moved", BACKUPS]):
        write(ana, *version, id=id)
        assert ana.reads() == {DEPLOYS}
    for version in ([f"{BACKUPS} {PAGER}"], [f"{BACKUPS} {PAGER}", DEPLOYS]):
        write(ana, *version, id=id)
    assert ana.reads() == {DEPLOYS, PAGER}


def test_words_that_were_held_back_stay_so_when_their_paragraph_changes(ana, bo):
    ana.grant(bo, project="shop")
    id = write(ana, DEPLOYS, BACKUPS, project="shop")
    ana.patch(f"memories/{by_text(ana)[BACKUPS]['id']}", exposure="private")
    write(ana, DEPLOYS, f"{BACKUPS} {PAGER}", id=id)
    assert (ana.reads(), bo.reads()) == ({DEPLOYS, f"{BACKUPS} {PAGER}"}, {DEPLOYS})


def test_a_version_may_narrow_the_exposure_but_not_widen_it_or_move(ana, bo):
    ana.grant(bo, project="shop")
    id = write(ana, DEPLOYS, project="shop")
    write(ana, DEPLOYS, BACKUPS, id=id, exposure="private")
    assert bo.reads() == set()
    ana.post("artifacts", id=id, text=PAGER, exposure="project", expect=400)
    ana.post("projects", name="other")
    ana.post("artifacts", id=id, text=PAGER, project="other", expect=400)
    ana.post("artifacts", id=id, text=PAGER, if_version=1, expect=409)
    assert ana.get(f"artifacts/{id}")["version"] == 2


def test_a_path_makes_versions_within_one_place_and_equal_bytes_make_none(ana, bo):
    first = upload(ana, DEPLOYS, path="/notes.md")
    assert upload(ana, DEPLOYS, path="/notes.md")["version"] == 1
    second = upload(ana, BACKUPS, path="/notes.md")
    assert (second["id"], second["version"]) == (first["id"], 2)
    others = upload(ana, PAGER, path="/notes.md", project="shop"), upload(bo, DEPLOYS, path="/notes.md")
    assert [other["version"] for other in others] == [1, 1]
    run_worker()
    assert ana.reads() == {BACKUPS, PAGER}


def test_a_version_that_arrives_mid_way_takes_over(ana, monkeypatch):
    monkeypatch.setattr("memories.derivation.PASSAGES_PER_STEP", 1)
    id = ana.post("artifacts", title="Ops", text=f"{DEPLOYS}\n\n{BACKUPS}")["id"]
    with ana.tenant():
        derive_source(Source.objects.get().organization_id, id)
    assert (ana.get(f"artifacts/{id}")["progress"], ana.reads()) == (0.5, {DEPLOYS})
    write(ana, PAGER, id=id)
    assert (ana.get(f"artifacts/{id}")["progress"], ana.reads()) == (1, {PAGER})


def test_a_long_pdf_is_read_in_steps(ana):
    id = upload(ana, pdf(DEPLOYS, *[""] * 99, BACKUPS))["id"]
    run_worker()
    assert ana.get(f"sources/{id}")["status"] == "pending"
    run_worker()
    assert by_text(ana)[BACKUPS]["provenance"]["citation"]["page"] == 101
    assert (ana.reads(), ana.get(f"artifacts/{id}")["pages_without_text"]) == ({DEPLOYS, BACKUPS}, 99)


def test_a_scan_fails_at_once_and_leaves_the_earlier_memories(ana):
    id = write(ana, DEPLOYS)
    upload(ana, pdf(""), route=f"artifacts/{id}/versions")
    run_worker()
    source = ana.get(f"sources/{id}")
    assert (source["status"], ana.reads()) == ("failed", {DEPLOYS})
    assert "scan" in source["error"]
    write(ana, DEPLOYS, PAGER, id=id)
    assert (ana.get(f"sources/{id}")["error"], ana.reads()) == (None, {DEPLOYS, PAGER})


def test_only_a_rules_file_instructs(ana):
    rule = "Always run the linter before you commit."
    id = write(ana, rule)
    assert ana.post("brief", task="commit the linter change")["directives"] == []
    write(ana, rule, id=id, instructs=True)
    assert rule in str(ana.post("brief", task="commit the linter change")["directives"])


def test_a_grant_reaches_memories_and_neither_bytes_nor_citation(ana, bo):
    ana.grant(bo, project="shop")
    id = write(ana, DEPLOYS, project="shop")
    borrowed = by_text(bo)[DEPLOYS]
    assert "provenance" not in borrowed
    for path in (id, f"{id}/content", f"{id}/text", f"{borrowed['id']}/text", "Ops/text"):
        bo.get(f"artifacts/{path}", expect=404)
    assert bo.get("artifacts", project="ana/shop")["results"] == []


@pytest.mark.parametrize("fields", [{}, {"title": "No text"}, {"text": "No title"}, {"title": "x", "file": "a path"}])
def test_an_incomplete_article_is_refused(ana, fields):
    ana.post("artifacts", expect=400, **fields)
    assert ana.get("sources")["results"] == []

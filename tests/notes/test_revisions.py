import pytest
from django.db import IntegrityError, connection, transaction

from notes.models import Revision
from tests.access import ways
from tests.access.replay.listing import ANY_METHOD, routes
from tests.engram_site.explorer.browsing import HTMX, refusal, send, words
from tests.notes.guidance import article, start, told, write


def test_each_approval_is_a_revision_and_a_concurrent_edit_is_asked_to_reload(admin):
    note = write(admin, "organization")["id"]
    admin.patch(f"notes/{note}", revision=1, body="Be clear.")

    assert "Reload" in admin.patch(f"notes/{note}", revision=1, body="Be loud.", expect=409)["detail"]
    history = admin.get(f"notes/{note}/history")["results"]
    assert [(r["revision"], r["body"], r["approver"]) for r in history] == [
        (2, "Be clear.", "root"),
        (1, "Be brief.", "root"),
    ]


@pytest.mark.parametrize("table", ["notes_revision", "notes_packversion"])
def test_the_database_refuses_to_update_a_revision(admin, table):
    admin.post("packs", name="style", notes=[write(admin, "organization")["id"]])
    with admin.tenant(), connection.cursor() as cursor:
        cursor.execute('UPDATE notes_note SET "order" = 5')
        assert cursor.rowcount == 1
        with pytest.raises(IntegrityError, match="immutable"), transaction.atomic():
            cursor.execute(f"UPDATE {table} SET number = 9")


def test_notes_and_layers_have_bounds(admin, settings):
    settings.ENGRAM_NOTE_CHARACTERS, settings.ENGRAM_LAYER_NOTES, settings.ENGRAM_LAYER_CHARACTERS = 10, 2, 20
    assert write(admin, "organization", "A", "x" * 11, expect=400)["code"] == "note_too_long"
    write(admin, "organization", "A", "x" * 10)
    assert write(admin, "organization", "a", "x", expect=409)["code"] == "title_taken"
    assert write(admin, "organization", "B", "x" * 10, expect=409)["code"] == "layer_full"
    write(admin, "organization", "B", "x")
    assert write(admin, "organization", "C", "x", expect=409)["code"] == "layer_full"
    assert "2 of 2 notes, 13 of 20 characters" in words(admin.browser().get("/notes"))


def test_notes_are_read_in_their_order(admin):
    last = [write(admin, "organization", title, title)["id"] for title in "ABC"][-1]
    send(admin.browser(), f"/notes/{last}/move", way="up")
    assert told(admin) == ["A", "C", "B"]


def test_imported_notes_show_an_unknown_origin_until_reviewed(admin):
    admin.post("notes/import", files=[{"name": "CLAUDE.md", "text": "# Style\nBe brief."}])
    note = admin.get("notes")["results"][0]
    assert (note["origin"], note["approver"]) == ("unknown", None)
    assert admin.post("packs", name="p", notes=[note["id"]], expect=400)["code"] == "not_reviewed"

    admin.post("notes/reviewed", notes=[f"{note['id']}@1"])

    assert admin.get(f"notes/{note['id']}")["approver"] == "root"


def test_an_import_says_how_many_notes_a_brief_has_no_room_for(admin, settings):
    files = [{"name": "CLAUDE.md", "text": "# A\nBe brief.\n# B\n" + "Be long. " * 50}]
    assert admin.post("notes/import", files=files)["over_budget"] == 0
    settings.ENGRAM_BRIEF_TOKENS = 100
    again = admin.post("notes/import", files=files)
    assert (again["unchanged"], again["over_budget"]) == (2, admin.post("brief")["omitted"]) == (2, 1)


def test_evidence_is_a_source_or_completed_run_that_the_editor_can_read(plant, lead, bo, scout):
    run = start(scout)
    write(lead, plant.factory, evidence=article(bo), expect=404)
    write(lead, plant.factory, evidence=run, expect=404)
    scout.post(f"contexts/{run}/close")

    note = write(lead, plant.factory, evidence=[run, article(lead)])

    assert [item["kind"] for item in note["evidence"]] == ["run", "source"]


def test_a_source_that_changed_and_changed_back_withholds_the_note_until_a_new_review(admin):
    source = article(admin)
    note = write(admin, "organization", evidence=source)["id"]
    admin.post("articles", id=source, title="Renamed", text="Ship small changes.")
    assert told(admin) == ["Be brief."]

    for text in ("Ship large changes.", "Ship small changes."):
        admin.post("articles", id=source, text=text)
        assert told(admin) == []

    admin.patch(f"notes/{note}", revision=1, purpose="fact", expect=409)
    admin.patch(f"notes/{note}", revision=1, reviewed=True)
    assert told(admin) == ["Be brief."]


def test_archive_stops_use_and_restoring_does_not_clear_a_change(admin):
    source = article(admin)
    plain, bound = (
        write(admin, "organization")["id"],
        write(admin, "organization", "B", "Bound.", evidence=source)["id"],
    )
    admin.post("articles", id=source, text="Ship large changes.")
    for note in (plain, bound):
        admin.post(f"notes/{note}/archive")
    assert told(admin) == []
    assert admin.get(f"notes/{plain}/history")["results"][0]["body"] == "Be brief."

    for note in (plain, bound):
        admin.post(f"notes/{note}/restore")

    assert told(admin) == ["Be brief."]


def test_lost_access_to_evidence_hides_the_wording_and_its_past(plant, admin, lead, scout):
    done, run = start(scout), start(scout)
    scout.post(f"contexts/{done}/close")
    note = write(lead, plant.factory, body="First.")["id"]
    lead.patch(f"notes/{note}", revision=1, body="Second.", evidence=done)
    assert told(scout, context=run) == ["Second."]

    admin.post(f"scopes/{plant.workspace}/roles", name="ana", role="none")

    assert told(scout, context=run) == []
    assert [row["body"] for row in admin.get(f"notes/{note}/history")["results"]] == [None, None]


def test_inaccessible_evidence_cannot_be_detached(plant, admin, lead):
    kept, lost = article(lead), article(lead)
    note = write(lead, plant.factory, evidence=[kept, lost])["id"]
    admin.patch(f"notes/{note}", revision=1, detach=kept, expect=403)
    assert len(lead.patch(f"notes/{note}", revision=1, detach=kept)["evidence"]) == 1
    lead.delete(f"artifacts/{lost}")
    lead.patch(f"notes/{note}", revision=2, detach=lost, reviewed=True, expect=403)
    lead.patch(f"notes/{note}", revision=2, title="New", body="New.", reviewed=True, expect=403)


def test_delete_needs_the_exact_title_and_leaves_a_tombstone_without_text(admin):
    note = write(admin, "organization")["id"]
    admin.post(f"notes/{note}/delete", title="style", expect=400)
    admin.post(f"notes/{note}/delete", title="Style")

    admin.post(f"notes/{note}/restore", expect=404)
    trail = admin.get("audit")["results"]
    assert (trail[0]["verb"], trail[0]["subject"]) == ("note.deleted", note) and "brief" not in str(trail)
    with admin.tenant():
        assert not Revision.objects.exists()


@pytest.mark.parametrize("cause", ["changed", "removed"])
def test_withheld_wording_appears_on_no_route(plant, admin, scout, cause):
    source, run = article(admin), start(scout)
    note = write(admin, plant.worker, "Zanzibar", "Zanzibar at first.")["id"]
    admin.post(f"factories/{plant.factory}/versions")
    proposal = scout.post("proposals", context=run, title="ZANZIBAR", body="Other words.")["id"]
    admin.patch(f"notes/{note}", revision=1, body="Zanzibar at last.", evidence=source)
    browser, ids = (
        admin.browser(),
        {"notes": note, "factories": plant.factory, "proposals": proposal, "recaps": proposal},
    )
    paths = {path for method, path in routes() if method in ("GET", ANY_METHOD)}
    paths = [p for p in paths if p.strip("/").startswith((*ids, "admin/notes", "packs", "inbox", "brief", "audit"))]
    # Archiving comes before restoring.
    steps = sorted(path for method, path in routes() if method == "POST" and path.startswith("notes/{id}/"))

    def showing():
        answers = {"brief": ways.tool(scout.token, "brief", {"context": run})}
        for path in paths:
            url = path.format(id=next((ids[word] for word in reversed(path.split("/")) if word in ids), proposal))
            query = {"scope": plant.worker} if path == "/notes" else {}
            answers[path] = (
                ways.page(browser, "GET", url, query) if path[0] == "/" else ways.rest(admin.token, "GET", url, {})
            )
        for method, path, fields in [
            ("POST", "packs", {"name": "p", "notes": [note]}),
            ("POST", "notes/preview", {"scope": plant.worker}),
            ("PATCH", f"notes/{note}", {"revision": 2}),
            ("POST", "notes/reviewed", {"notes": [note]}),
            *(("POST", path.format(id=note), {}) for path in steps),
            ("GET", f"factories/{plant.factory}/export", {"version": 1}),
        ]:
            answers[f"{method} {path}"] = ways.rest(admin.token, method, path, fields)
        return {name for name, answer in answers.items() if "Zanzibar" in answer.whole}

    assert showing() >= {"brief", "notes", "notes/{id}/history", "/notes", "/admin/notes/proposals/", "POST packs"}

    if cause == "changed":
        admin.post("articles", id=source, text="Ship large changes.")
    else:
        admin.delete(f"artifacts/{source}")

    assert showing() == set()
    admin.post(f"notes/{note}/delete", title=admin.get(f"notes/{note}")["title"])


def test_the_editor_shows_what_is_inherited_and_overridden_and_reviews_a_withheld_note(plant, admin):
    browser, source = admin.browser(), article(admin)
    send(browser, "/notes/new", title="Style", body="Be long.\r\nVery.")
    note = write(admin, plant.factory, evidence=source)["id"]
    page = words(browser.get("/notes", {"scope": plant.factory}))
    assert "Be long. Very. From the organization Overridden by the factory Checkout" in page

    admin.post("articles", id=source, text="Ship large changes.")

    review = browser.get(f"/notes/{note}/edit", headers=HTMX)
    assert "Approve anew" in words(review) and "Be brief" not in review.text
    assert "Reload" in refusal(browser, f"/notes/{note}/edit", revision=7, reviewed="true")
    assert "revision 2" in send(browser, f"/notes/{note}/edit", revision=1, reviewed="true", title="", body="Anew.")
    assert [admin.get(f"notes/{note}")[part] for part in ("title", "body", "withheld")] == ["Style", "Anew.", None]
    for scope in list(vars(plant).values())[1:]:
        assert "Remove this" in words(browser.get(f"/notes/scopes/{scope}"))
        assert "Saved." in send(browser, f"/notes/scopes/{scope}")

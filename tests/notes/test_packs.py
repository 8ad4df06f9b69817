from tests.engram_site.explorer.browsing import words
from tests.notes.guidance import article, write


def bodies(caller, scope):
    return {note["title"]: note["body"] for note in caller.get("notes", scope=scope)["results"]}


def test_publishing_changes_nothing_and_newer_versions_never_overwrite_installed_notes(plant, lead):
    style, tone = write(lead, plant.factory)["id"], write(lead, plant.factory, "Tone", "Be kind.")["id"]
    first = lead.post("packs", name="House", notes=[style])["id"]
    lead.patch(f"notes/{style}", revision=1, body="Be long.")
    second = lead.post("packs", name="house", notes=[style, tone])
    assert second["version"] == 2 and bodies(lead, plant.workspace) == {}

    lead.post(f"packs/{first}/install", workspace="Platform")
    assert lead.post(f"packs/{second['id']}/install", workspace="Platform") == {"added": 1, "skipped": ["Style"]}

    installed = lead.get("notes", scope=plant.workspace)["results"]
    assert [(note["body"], note["pack"]) for note in installed] == [("Be brief.", "House v1"), ("Be kind.", "House v2")]
    assert "Installed in Platform" in words(lead.browser().get("/notes/packs"))


def test_uninstalling_archives_the_unchanged_and_keeps_the_edited(plant, lead):
    pack = lead.post("packs", name="House", notes=[write(lead, plant.factory, title)["id"] for title in "AB"])["id"]
    lead.post(f"packs/{pack}/install", workspace="Platform")
    lead.patch(f"notes/{lead.get('notes', scope=plant.workspace)['results'][1]['id']}", revision=1, body="Ours.")

    assert lead.post(f"packs/{pack}/uninstall", workspace="Platform") == {"archived": 1, "kept": 1}
    assert bodies(lead, plant.workspace) == {"B": "Ours."}


def test_evidence_bound_and_repository_notes_enter_no_pack_version_or_file(plant, admin):
    free = write(admin, plant.factory)["id"]
    bound = write(admin, plant.factory, "Bound", "Secret.", evidence=article(admin))["id"]
    for excluded in (bound, write(admin, plant.repository, "Repo", "Secret.")["id"]):
        assert admin.post("packs", name="p", notes=[free, excluded], expect=400)["code"] == "not_portable"
    admin.post("packs", name="p", notes=[free])

    assert admin.post(f"factories/{plant.factory}/versions")["omitted"] == 2
    for export in (admin.get("factories/Checkout/export"), admin.get("factories/Checkout/export", version=1)):
        assert export["omitted"] == 2 and "Be brief." in str(export) and "Secret" not in str(export)


def test_restoring_keeps_the_excluded_live_notes(plant, lead):
    note = write(lead, plant.workflow)["id"]
    write(lead, plant.workflow, "Bound", "Kept.", evidence=article(lead))
    export = lead.get("factories/Checkout/export")
    lead.patch(f"notes/{note}", revision=1, body="Be long.")
    write(lead, plant.workflow, "Later", "Goes.")

    assert lead.post("factories/Checkout/restore", **export) == {"written": 1, "archived": 1, "kept": 1, "skipped": 0}
    assert bodies(lead, plant.workflow) == {"Style": "Be brief.", "Bound": "Kept."}
    assert lead.get(f"notes/{note}")["origin"] == "unknown"


def test_a_version_restores_an_edit_and_never_undeletes(plant, lead):
    edited, deleted = (write(lead, plant.factory, title)["id"] for title in "AB")
    lead.post("factories/Checkout/versions")
    lead.patch(f"notes/{edited}", revision=1, body="Be long.")
    lead.post(f"notes/{deleted}/delete", title="B")

    lead.post("factories/Checkout/restore", version=1)

    assert bodies(lead, plant.factory) == {"A": "Be brief."}

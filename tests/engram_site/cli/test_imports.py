import json

from tests.porting.files import chat


def test_a_folder_is_tried_imported_reported_and_undone(ana, tmp_path):
    folder = tmp_path / "history"
    (folder / "notes").mkdir(parents=True)
    (folder / "conversations.json").write_text(json.dumps([chat("a", "The ferry leaves at noon.")]))
    (folder / "notes" / "trip.csv").write_text("text;date\nPack the tent.;31.05.2022\nBook it.;\x1b[2Jsoon\n")
    (folder / ".private.md").write_text("Hidden.")
    (tmp_path / "outside.md").write_text("Outside.")
    (folder / "link.md").symlink_to(tmp_path / "outside.md")

    tried = ana.run("import", folder, "--dry-run")
    assert "Would add to home: conversations 1, messages 1, notes 1." in tried
    assert ("notes/trip.csv, line 3" in tried, "\x1b" in tried, ana.texts()) == (True, False, set())

    run = ana.ask("import", folder)
    assert (run["status"], run["filename"]) == ("ready", "history.zip")
    assert ana.texts() == {"The ferry leaves at noon.", "Pack the tent."}
    assert [listed["dry_run"] for listed in ana.ask("imports")["results"]] == [False, True]
    assert "memories 2" in ana.run("imports", "show", run["id"])
    assert "Pass --yes" in ana.refusal("imports", "undo", run["id"])
    ana.run("imports", "undo", run["id"], "--yes")
    assert ana.texts() == set()


def test_a_failed_or_unknown_file_ends_with_an_error(ana, tmp_path):
    (tmp_path / "due.csv").write_text("text,date\nDue.,01/02/2024\n")
    (tmp_path / "other.json").write_text('{"colour": "red"}')
    failed = ana.attempt("import", "due.csv", "--json")
    assert (failed.exit_code, json.loads(failed.stdout)["status"]) == (1, "failed")
    writer = ana.holding(ana.api.request("POST", "tokens", label="writer", abilities=["write"])["token"])
    assert writer.ask("import", "due.csv", "--date-order", "dmy", "-p", "shop")["status"] == "ready"
    assert "mem0" in ana.refusal("import", "other.json")

"""An export holds what is the caller's own, and an archive gets no further than its importer."""

import json

import pytest
from django.core.files.storage import default_storage

from accounts.ids import new_id
from porting.archive import layout
from tests.cast import run_worker
from tests.notes.guidance import article, told, write
from tests.porting.archive.moving import edited, exported, imported, members, rows, upload, zipped
from tests.tables import tables_holding


def words(archive):
    return b"".join(members(archive).values()).decode()


def reasons(report):
    return " ".join(remark["reason"] for remark in report["report"])


def test_borrowed_memories_stay_out_and_own_ones_in_a_colleagues_project_come_along(ana, bo, stranger):
    ana.remember("The till code is 1234.", project="shop")
    grant = ana.grant(bo, project="shop")
    bo.remember("I water the plants.", project="ana/shop")
    archive = exported(bo)
    assert "1234" not in words(archive) + exported(bo, format="yaml").decode()

    assert not imported(bo, archive)["counts"].get("projects")
    imported(stranger, archive)
    assert [(m["text"], m["project"]) for m in stranger.get("memories")["results"]] == [
        ("I water the plants.", "shop (ana)")
    ]
    ana.delete(f"grants/{grant['id']}")
    assert "shop" not in words(exported(bo))


def test_a_bound_token_exports_only_what_it_reaches_and_imports_no_archive(ana):
    ana.post("projects", name="secret plans")
    old = ana.remember("The safe is in the attic.", project="secret plans")
    ana.remember("I like tea.")
    ana.remember("The till is by the door.", project="shop")
    bound = ana.with_token(project="shop")

    archive = exported(bound)
    assert [row["text"] for row in rows(archive, "memories")] == ["The till is by the door."]
    assert not any(word in words(archive) for word in ("secret", "attic", "like tea", old["id"]))
    assert exported(ana, project="shop") == archive
    assert len(rows(exported(ana.with_token(project="shop", include_home=True)), "memories")) == 2
    assert len(rows(exported(ana.in_session(project="shop")), "memories")) == 3
    assert upload(bound, archive).status_code == 403


def test_withheld_notes_are_counted_and_imported_ones_guide_nobody(admin, stranger, bo):
    write(admin, "organization", "Style", "Be brief.")
    write(admin, "organization", "Shipping", "Ship on Tuesdays.", evidence=[article(admin)])
    archive = exported(bo)
    assert "Tuesdays" not in words(archive)
    assert json.loads(members(archive)["manifest.json"])["withheld_notes"] == 1
    assert bo.get("export/summary").items() >= {"scoped_notes": 1, "withheld_notes": 1}.items()

    assert "archived" in reasons(imported(stranger, archive))
    assert [(n["body"], n["origin"]) for n in stranger.get("notes", archived=True)["results"]] == [
        ("Be brief.", "unknown")
    ]
    assert told(stranger) == []
    [note] = rows(archive, "notes")
    assert "may edit" in reasons(imported(bo, edited(archive, notes=[note | {"id": str(new_id())}])))


def test_an_archive_does_not_add_to_what_a_standing_grant_reaches(ana, bo, stranger):
    stranger.post("projects", name="Shop")
    stranger.remember("The till code is 1234.", project="shop")
    ana.grant(bo, project="shop")

    assert "made private" in reasons(imported(ana, exported(stranger)))
    assert (ana.reads(project="shop"), bo.reads()) == ({"The till code is 1234."}, set())


def test_ids_of_others_in_an_archive_touch_and_reveal_nothing(ana, bo):
    hers = ana.remember("The till code is 1234.", project="shop", context="talk")
    before = exported(ana)
    bo.remember("I water the plants.")
    mine = exported(bo)
    [source], [memory] = rows(mine, "sources"), rows(mine, "memories")

    def attempt(memory_id, source_id, project_id):
        new = {"id": str(new_id()), "owner": "ana", "owner_id": ana.get("whoami")["id"]}
        told_there = [memory["provenance"][0] | {"source": source_id}]
        sources = [source | new | {"options": {"supersedes": 1}}, source | {"id": str(new_id()), "project": project_id}]
        own = memory | {"id": str(new_id()), "provenance": [memory["provenance"][0] | {"source": new["id"]}]}
        link = {"superseded_by": memory_id, "promoted_to": memory_id, "copy_of": memory_id, "disputed_by": [memory_id]}
        parts = {
            "sources": sources,
            "memories": [own, memory | {"id": str(new_id()), "provenance": told_there}],
            "links": [link | {"memory": own["id"]}, link | {"memory": memory_id}],
            "corrections": [{"source": new["id"], "supersedes": memory_id}],
        }
        report = imported(bo, edited(mine, **parts))
        return report["counts"], report["report"]

    real = attempt(hers["id"], hers["provenance"]["source"], rows(before, "projects")[0]["id"])
    assert real == attempt(*(str(new_id()) for _ in range(3)))
    assert real[0]["memories"] == 1
    assert exported(ana) == before
    assert rows(exported(bo), "links") == rows(exported(bo), "corrections") == []


@pytest.mark.parametrize("at_home", [True, False])
def test_what_was_deleted_here_does_not_come_back(ana, stranger, at_home):
    ana.post("projects", name="gone")
    ana.remember("Zebulon is the mascot.", project="gone")
    ana.remember("Zebulon loves tea.")
    ana.post("conversations", context="talk", messages=[{"speaker": "ana", "text": "Zebulon keeps bees."}])
    ana.post("articles", title="Chess", text="Zebulon plays chess.")
    ana.remember("The shop opens at nine.")
    run_worker()
    archive, user = exported(ana), ana if at_home else stranger
    imported(user, archive)

    by_text = {memory["text"]: memory for memory in user.get("memories")["results"]}
    user.delete("projects/gone")
    user.delete(f"memories/{by_text['Zebulon loves tea.']['id']}")
    for text in ("Zebulon keeps bees.", "Zebulon plays chess."):
        user.delete(f"sources/{by_text[text]['provenance']['source']}")

    assert imported(user, archive)["counts"]["deleted"] == 4
    assert tables_holding(user, "zebulon") == set()
    assert [project["name"] for project in user.get("projects")["results"]] == ["shop"]


def test_a_bad_row_costs_only_itself(ana, stranger):
    ana.post("remember/batch", items=[{"note": f"Room {n} is booked."} for n in range(6)])
    archive = exported(ana)
    good, nul, wrong, nan, twice, _ = rows(archive, "memories")
    memories = [good, nul | {"text": "Room\x00 1"}, wrong | {"importance": 7}, nan | {"metadata": {"x": float("nan")}}]
    held = members(edited(archive, memories=[*memories, twice, twice]))
    held["memories/000000.jsonl"] = held["memories/000000.jsonl"].replace(b"\n", b"\r\n") + b"\n{cut\n" + b"[" * 9999

    report = imported(stranger, zipped(held))
    assert stranger.reads() == {"Room 0 is booked.", "Room\ufffd 1", "Room 4 is booked."}
    assert all(cause in reasons(report) for cause in ("NUL", "`importance`", "database", "not JSON"))
    assert len(stranger.get("sources", channel="remember")["results"]) == 3


def test_a_file_that_is_lost_or_altered_is_reported_and_its_memories_still_move(ana, bo, stranger):
    article(ana, "Ship small changes.")
    run_worker()
    held = members(exported(ana))
    altered = {name: b"Ship large changes." for name in held if name.startswith("files/")}
    assert "bytes" in reasons(imported(bo, zipped(held | altered)))

    owner = ana.get("whoami")["id"]
    default_storage.delete(f"{owner}/{default_storage.listdir(owner)[1][0]}")
    archive = exported(ana)
    assert json.loads(members(archive)["manifest.json"])["lost_files"] == 1
    assert "lacks its file" in reasons(imported(stranger, archive))
    assert stranger.reads() == bo.reads() == {"Ship small changes."}
    assert stranger.get("artifacts")["results"] == []


def test_an_archive_of_a_newer_version_or_past_a_limit_is_refused(ana, bo):
    held = members(exported(ana))
    newer = upload(bo, zipped(held | {"manifest.json": json.dumps({"format": layout.FORMAT, "version": 2})}))
    assert (newer.status_code, "newer Engram" in newer.json()["detail"]) == (400, True)
    assert upload(bo, zipped(held | {"../outside": ""})).status_code == 400

    crowded = upload(bo, zipped(held | {"memories/000000.jsonl": "{}\n" * 1000})).json()
    run_worker()
    assert "more than 250 lines" in bo.get(f"imports/{crowded['id']}")["error"]
    assert upload(bo, zipped(held)).json()["code"] == "import_running"


def test_deleting_the_project_that_an_import_named_leaves_the_archives_data(ana, stranger):
    ana.remember("I like tea.")
    stranger.post("projects", name="inbound")
    imported(stranger, exported(ana), project="inbound")
    stranger.delete("projects/inbound")
    assert stranger.reads() == {"I like tea."}

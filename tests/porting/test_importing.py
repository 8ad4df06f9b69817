import json
from pathlib import Path

import pytest
from django.core.files.storage import default_storage

from memories.models import Context, Message, Source, StoredFile
from memories.tasks import derive_source, sweep_sources
from porting import keeping, steps, undoing
from porting.models import Import, Seen, Tombstone
from tests.porting.files import chat, finish, imported, lines, step, upload, zipped
from tests.tables import tables_holding

GARDEN = chat("g", "Yesterday I planted the quince by the north wall.", "A quince likes a sheltered wall.")
NOTES = "text,date,tags\nThe boiler is serviced every March.,2021-03-04,house\nThe shed key is under the trough.,,\n"
BOILER, SHED = "The boiler is serviced every March.", "The shed key is under the trough."


def memories(caller, **filters):
    return {memory["text"]: memory for memory in caller.get("memories", limit=200, **filters)["results"]}


def rooms(count):
    return lines(*({"text": f"Room {n} has a blue door."} for n in range(count)))


@pytest.fixture
def short_steps(monkeypatch):
    monkeypatch.setattr(steps, "STEP_SECONDS", 0)
    monkeypatch.setattr(steps, "RECORDS_PER_BATCH", 2)
    monkeypatch.setattr(undoing, "PASSAGES_PER_STEP", 2)


def test_a_chat_keeps_its_times_speakers_and_ids_and_is_private_at_home(ana):
    run = imported(ana.in_session(project="shop", context="today"), [GARDEN])
    assert (run["status"], run["formats"], run["visible_to"]) == ("ready", ["ChatGPT"], ["ana"])
    assert run["counts"] == {"conversations": 1, "messages": 2, "memories": 2}
    planted, advice = (memories(ana)[text] for text in sorted(memories(ana), reverse=True))
    assert (planted["project"], planted["context"], planted["exposure"]) == (None, "ChatGPT: Garden", "private")
    assert planted["occurred_at"].startswith("2023-05-23")
    assert planted["provenance"]["refs"] == ["g-0"]
    assert (advice["speaker"], advice["by_assistant"], "by_assistant" in planted) == ("ChatGPT", True, False)
    assert ana.recall("Where is the quince planted?")[0] == planted["text"]
    assert set(memories(ana, source=run["id"])) == {planted["text"], advice["text"]}


def test_the_source_is_pending_until_everything_can_be_recalled(ana, short_steps):
    run = upload(ana, rooms(5))
    seen = []
    while (source := ana.get(f"sources/{run['id']}"))["status"] == "pending":
        seen.append(source["passages_derived"])
        assert len(ana.reads()) == source["passages_derived"]
        with ana.actor() as actor:
            derive_source(actor.organization_id, run["id"])
        step(ana, run)
    assert (seen, len(ana.reads()), source["error"]) == ([0, 0, 2, 4], 5, None)


def test_a_project_grant_does_not_reach_an_import_and_ids_choose_no_owner(ana, bo):
    ana.grant(bo, project="shop")
    export = [{"id": "1", "memory": SHED, "user_id": "bo", "metadata": {"owner": "bo", "exposure": "project"}}]
    imported(ana, export, project="shop")
    assert (memories(ana)[SHED]["owner"], memories(ana)[SHED]["project"], bo.reads()) == ("ana", "shop", set())
    assert memories(ana)[SHED]["metadata"]["mem0"] == {"id": "1", "user_id": "bo"}


def test_notes_instruct_only_when_the_owner_asks(ana, bo):
    rules = "engrams:\n- {id: A, type: behavioral, polarity: dont, pinned: true, statement: Never push to main.}\n"
    imported(ana, rules)
    imported(bo, rules, instructs="true")
    assert not ana.post("brief")["constraints"]
    assert "Never push to main." in json.dumps(bo.post("brief")["constraints"])


def test_a_retired_engram_arrives_retired(ana):
    imported(ana, "engrams:\n- {id: A, status: retired, statement: The van is red.}\n")
    assert (ana.reads(), ana.reads(status="retired")) == (set(), {"The van is red."})


def test_importing_again_adds_only_what_is_new_to_the_same_context(ana, bo):
    imported(ana, zipped({"conversations.json": json.dumps([GARDEN]), "notes.csv": NOTES}))
    assert imported(ana, NOTES)["counts"] == {"known": 2}
    longer = chat("g", *(n["message"]["content"]["parts"][0] for n in GARDEN["mapping"].values()), "It took root.")
    again = imported(ana, [{**longer, "title": "Renamed"}, chat("h", "Another garden chat.")])
    assert again["counts"] == {"known": 2, "conversations": 2, "messages": 2, "memories": 2}
    assert memories(ana)["It took root."]["context"] == "ChatGPT: Garden"
    assert memories(ana)["Another garden chat."]["context"].startswith("ChatGPT: Garden (")
    assert imported(bo, NOTES)["counts"] == {"notes": 2, "memories": 2}


def test_a_dry_run_counts_and_keeps_nothing(ana, short_steps):
    files = zipped({"a.json": json.dumps([GARDEN]), "b.csv": NOTES, "copy.csv": NOTES})
    dry = imported(ana, files, dry_run="true")
    assert dry["counts"] == {"conversations": 1, "messages": 2, "notes": 2, "known": 2}
    with ana.tenant():
        assert not any(model.objects.exists() for model in (Message, Context, StoredFile, Seen))
    assert imported(ana, files)["counts"] == dry["counts"] | {"memories": 4}


def test_a_deleted_memory_never_comes_back_but_an_undone_one_does(ana):
    files = zipped({"a.json": json.dumps([GARDEN]), "b.csv": NOTES})
    run = imported(ana, files)
    everything, advice = ana.reads(), "A quince likes a sheltered wall."
    assert ana.delete(f"memories/{memories(ana)[SHED]['id']}")["remaining_sources"] == []
    assert len(ana.delete(f"memories/{memories(ana)[advice]['id']}")["remaining_sources"]) == 1
    imported(ana, files)
    assert ana.reads() == everything - {SHED, advice}

    assert ana.post(f"imports/{run['id']}/undo") == {"id": run["id"], "finished": True, "erased": 2}
    ana.get(f"sources/{run['id']}", expect=404)
    assert (ana.reads(), ana.get("contexts")["results"]) == (set(), [])
    assert imported(ana, files, project="shop")["counts"]["deleted"] == 2
    assert ana.reads() == everything - {SHED, advice}


def test_a_deleted_statement_is_cut_from_a_longer_note_whatever_its_channel(ana, bo):
    secret = "The safe opens with the birthday of the old dog."
    ana.delete(f"memories/{ana.remember(secret)['id']}")
    long = lines({"text": "\n\n".join([secret, *(f"Field {n} is sown with barley. " * 7 for n in range(4))])})
    imported(ana, long)
    imported(bo, long)
    assert (secret in ana.reads(), len(ana.reads()), secret in bo.reads()) == (False, 4, True)
    with ana.tenant():
        assert Source.objects.filter(text__contains="birthday").count() == 1


def test_deleting_an_import_as_a_source_erases_it_for_good(ana):
    run = imported(ana, [GARDEN])
    assert ana.delete(f"sources/{run['id']}")["erased"] == 2
    assert (ana.reads(), ana.get("contexts")["results"]) == (set(), [])
    assert imported(ana, [GARDEN])["counts"] == {"deleted": 2}


def test_undo_stops_a_running_import_and_spares_what_is_the_owners(ana, short_steps):
    imported(ana, [GARDEN])
    ana.remember("Water it weekly.", context="ChatGPT: Garden")
    kept, run = ana.reads(), upload(ana, rooms(8))
    for _ in range(4):
        step(ana, run)
    assert ana.post(f"imports/{run['id']}/undo")["finished"] is False
    # This one must not take what is about to go for imported already.
    second = upload(ana, rooms(8))
    for other in (second, second, run, run):
        step(ana, other)
    assert ana.reads() == kept
    assert finish(ana, second)["counts"] == {"notes": 8, "memories": 8}
    first = ana.get("imports")["results"][-1]
    ana.post(f"imports/{first['id']}/undo")
    assert memories(ana)["Water it weekly."]["context"] == "ChatGPT: Garden"
    with ana.tenant():
        assert not Tombstone.objects.exists()


def test_a_failing_step_loses_and_repeats_nothing_and_can_be_resumed(ana, short_steps, monkeypatch, settings):
    settings.ENGRAM_DERIVATION_ATTEMPTS = 2
    run, derive = upload(ana, rooms(5)), keeping.derive
    step(ana, run)
    step(ana, run)
    with monkeypatch.context() as patch:
        patch.setattr(keeping, "derive", lambda sources: derive(sources) / 0)
        failed = finish(ana, run)
    assert (failed["status"], failed["counts"]["memories"], len(ana.reads())) == ("failed", 2, 2)
    done = finish(ana, ana.post(f"imports/{run['id']}/resume"))
    assert (done["status"], done["error"], done["counts"]) == ("ready", None, {"notes": 5, "memories": 5})
    assert len(ana.get("memories")["results"]) == 5
    assert ana.post(f"imports/{run['id']}/resume", expect=409)["code"] == "ended"


def test_the_sweep_hands_a_lost_import_to_its_own_task(ana, monkeypatch):
    run, sent = upload(ana, NOTES), []
    monkeypatch.setattr("memories.queue.queue", lambda task, organization, source, **_: sent.append((task, source)))
    sweep_sources()
    assert sent == [("porting.tasks.advance_import", run["id"])]


def test_the_upload_is_gone_once_imported_so_erasure_leaves_no_copy(ana, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        imported(ana, NOTES)
    assert default_storage.listdir(ana.get("whoami")["id"]) == ([], [])
    ana.delete(f"memories/{memories(ana)[SHED]['id']}")
    assert tables_holding(ana, "trough") == set()


def test_a_large_upload_is_read_in_its_own_process(ana):
    hidden = {**chat("x", "filler " * 20_000), "is_do_not_remember": True}
    assert imported(ana, [hidden, GARDEN])["counts"]["memories"] == 2


def test_a_cut_file_fails_with_the_cause_and_keeps_what_came_before(ana):
    run = imported(ana, json.dumps([GARDEN, chat("h", "Lost in the download.")])[:-40], "conversations.json")
    assert (run["status"], len(ana.reads())) == ("failed", 2)
    assert "conversations.json: The file is cut short or damaged in record 2" in run["error"]


def test_bad_unicode_is_repaired_and_reported(ana):
    run = imported(ana, lines({"text": "Caf\u0000e \ud83d open", "tags": ["a\u0000"], "metadata": {"\ud800": 10**30}}))
    [memory] = memories(ana).values()
    assert (memory["text"], memory["tags"]) == ("Cafe \ufffd open", ["a"])
    assert [(line["kind"], line["where"]) for line in run["report"]] == [("repaired", ["export, line 1"])]


def test_the_conflicts_of_an_import_are_one_inbox_entry(ana, short_steps):
    ana.remember("The staging database uses port 5432.")
    ana.remember("I work at Acme.")
    changes = ["The staging database uses port 6543.", SHED, BOILER, "I now work at Birch."]
    imported(ana, lines(*({"text": text} for text in changes)))
    [entry] = ana.get("inbox")["results"]
    assert len(entry["items"]) == 2


def test_a_closed_context_takes_no_more(ana):
    imported(ana, [chat("g", "First.")])
    ana.post(f"contexts/{ana.get('contexts')['results'][0]['id']}/close")
    run = imported(ana, [chat("g", "First.", "Second.")])
    assert (ana.reads(), run["report"][0]["kind"]) == ({"First."}, "skipped")


def test_deleting_the_project_ends_an_import_under_way(ana, short_steps):
    run = upload(ana, rooms(5), project="shop")
    step(ana, run)
    step(ana, run)
    ana.delete("projects/shop")
    step(ana, run)
    with ana.tenant():
        assert not any(model.objects.exists() for model in (Source, Import, StoredFile, Seen))


def test_a_bound_token_imports_into_its_project_alone(ana):
    bound = ana.with_token(project="shop")
    assert imported(bound, NOTES)["project"] == "shop"
    upload(bound, NOTES, project="home", expect=404)
    upload(ana.with_token(context=ana.post("contexts", name="one")["id"]), NOTES, expect=403)


def test_a_subject_imports_and_is_erased_whole(ana):
    subject = ana.with_token(service=True).as_subject("customer-1")
    imported(subject, zipped({"a.json": json.dumps([GARDEN]), "b.csv": NOTES}))
    assert subject.delete("subject")["erased"] == 4
    with ana.tenant():
        assert not any(model.objects.exists() for model in (Source, Context, Seen, Tombstone))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"Just some words.", "ChatGPT, Claude and Gemini exports"),
        (zipped({"../notes.csv": NOTES}), "leaves the archive"),
        (zipped({"notes.csv": NOTES + " " * 2**21}), "more than the limit of 1 MB"),
    ],
    ids=["empty", "unknown", "leaving", "large"],
)
def test_what_cannot_be_imported_is_refused_at_once(ana, settings, content, cause):
    settings.ENGRAM_IMPORT_MAX_UNPACKED_MB = 1
    assert cause in upload(ana, content, expect=400)["detail"]
    assert ana.get("sources")["results"] == []


def test_the_public_samples_import_together(ana):
    samples = Path(__file__).parents[3] / "shared" / "samples"
    if not samples.is_dir():
        pytest.skip("The public samples are not beside this repository.")
    files = {str(f.relative_to(samples)): f.read_bytes() for f in samples.rglob("*.*") if "vectors" not in f.parts}
    run = imported(ana, zipped(files), dry_run="true")
    assert (run["status"], len(run["formats"])) == ("ready", 8)
    assert (run["counts"]["conversations"], run["counts"]["messages"], run["counts"]["notes"]) == (14, 44, 440)

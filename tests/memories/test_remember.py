import pytest

from memories.tasks import sweep_sources
from tests.cast import run_worker

FILLER = "The weather was mild and the meeting went on for a while. "


@pytest.fixture
def broken_embedder(monkeypatch):
    def fail(*args, **options):
        raise RuntimeError("secret words in the message")

    monkeypatch.setattr("onnxruntime.InferenceSession.run", fail)
    return monkeypatch


def test_a_note_is_recallable_when_the_call_returns(ana):
    memory = ana.remember("Orders are stored in PostgreSQL.", intent="for the rewrite", tags=["db"], metadata={"n": 1})

    assert ana.recall("where are orders stored?") == ["Orders are stored in PostgreSQL."]
    assert memory["entities"] == ["PostgreSQL"]
    assert (memory["owner"], memory["borrowed"], memory["status"], memory["importance"]) == (
        "ana",
        False,
        "active",
        0.7,
    )
    assert (memory["tags"], memory["metadata"], memory["commitment"]) == (["db"], {"n": 1}, "leaning")
    assert ana.get(f"memories/{memory['id']}")["text"] == memory["text"]


def test_the_source_keeps_the_exact_words_and_the_token_label(ana):
    note = "  Deploys run on Fridays.\r\n"
    provenance = ana.with_token().remember(note, intent="so that I stop asking")["provenance"]

    verbatim = ana.get(f"sources/{provenance['source']}/verbatim")
    assert (verbatim["text"], verbatim["intent"]) == (note, "so that I stop asking")
    assert (provenance["channel"], provenance["token_label"]) == ("remember", "test")
    assert note[provenance["start"] : provenance["end"]] == "Deploys run on Fridays."


@pytest.mark.parametrize(
    ("place", "exposure"),
    [({}, "private"), ({"project": "shop"}, "project"), ({"project": "shop", "context": "s1"}, "context")],
)
def test_exposure_defaults_to_the_narrowest_place(ana, place, exposure):
    assert ana.remember("A fact.", **place)["exposure"] == exposure


def test_an_owner_may_make_project_the_default_of_their_own_future_writes(ana, bo):
    ana.grant(bo, project="shop")
    before = ana.remember("Before.", project="shop", context="s1")
    ana.patch("projects/shop", default_exposure="project")

    assert ana.remember("After.", project="shop", context="s1")["exposure"] == "project"
    assert ana.get(f"memories/{before['id']}")["exposure"] == "context"
    assert bo.remember("Mine.", project="shop", context="s1")["exposure"] == "context"


def test_stated_traits_override_inferred_ones(ana):
    assert ana.remember("Never log card numbers.")["polarity"] == "constraint"
    stated = ana.remember("Never log names.", polarity="none", type="Episodic", commitment="locked")
    assert (stated["polarity"], stated["type"], stated["commitment"]) == ("none", "episodic", "locked")


def test_a_repeat_adds_provenance_and_tags_to_the_same_memory(ana):
    first = ana.remember("The wifi password rotates monthly.", tags=["office"])
    again = ana.remember("the wifi password rotates monthly", tags=["it"])

    assert again["id"] == first["id"]
    assert len(again["provenance"]["sources"]) == 2
    assert again["tags"] == ["office", "it"]


def test_a_repeat_tells_a_token_without_recall_nothing_of_the_first_telling(ana):
    ana.remember("A fact.", tags=["quokka"], metadata={"key": "quokka"})

    assert "quokka" not in str(ana.with_token(abilities=["write"]).remember("A fact."))


@pytest.mark.parametrize(
    "second",
    [
        {"note": "Room 102 has a video bar."},
        {"note": "Room 101 has no video bar."},
        {"note": "Room 101 has a video bar.", "project": "shop"},
        {"note": "Room 101 has a video bar.", "exposure": "project"},
        {"note": "Room 101 has a video bar.", "occurred_at": "2020-01-01"},
    ],
)
def test_notes_that_differ_in_words_place_or_time_stay_apart(ana, second):
    assert ana.remember("Room 101 has a video bar.")["id"] != ana.remember(**second)["id"]


def test_two_users_never_share_a_memory(ana, bo):
    assert ana.remember("Standup is at nine.")["id"] != bo.remember("Standup is at nine.")["id"]


def test_metadata_cannot_choose_the_owner(ana, bo):
    memory = ana.remember("Mine.", metadata={"user_id": "bo", "owner": "bo"})

    assert ana.patch(f"memories/{memory['id']}", metadata={"user_id": "bo"})["owner"] == "ana"
    assert "owner" in ana.patch(f"memories/{memory['id']}", owner="bo", expect=400)["errors"]
    assert "text" in ana.patch(f"memories/{memory['id']}", text="Other.", expect=400)["errors"]
    assert bo.reads() == set()


def test_a_fact_after_two_thousand_words_is_recalled(ana):
    ana.remember(FILLER * 170 + "The boiler key hangs behind the pantry door.")

    assert "boiler key" in ana.recall("where is the boiler key?")[0]


def test_a_batch_answers_for_each_item_in_order(ana):
    items = [{"note": "One."}, {"note": "Two.", "project": "shop"}, {"note": "One."}]
    memories = [result["memories"][0] for result in ana.post("remember/batch", items=items)["results"]]

    assert [(memory["text"], memory["project"]) for memory in memories] == [
        ("One.", None),
        ("Two.", "shop"),
        ("One.", None),
    ]
    assert memories[0]["id"] == memories[2]["id"]


def test_a_batch_with_one_bad_item_keeps_nothing(ana):
    ana.post(
        "remember/batch", items=[{"note": "One.", "context": "s1"}, {"note": "Two.", "project": "nope"}], expect=404
    )
    problem = ana.post("remember/batch", items=[{"note": "One."}, {"note": " "}], expect=400)

    assert "items[1].note" in problem["errors"]
    assert ana.reads() == set()
    assert ana.get("contexts")["results"] == []


def test_a_failed_derivation_answers_202_and_the_worker_finishes_it(ana, broken_embedder):
    source = ana.post("remember", note="Kept despite the fault.", expect=202)
    assert (source["status"], ana.reads()) == ("pending", set())

    broken_embedder.undo()
    run_worker()

    assert ana.get(f"sources/{source['id']}")["status"] == "ready"
    assert ana.reads() == {"Kept despite the fault."}


def test_a_source_that_keeps_failing_is_shown_as_failed_and_can_be_retried(ana, broken_embedder, settings):
    path = "sources/" + ana.post("remember", note="Still here.", expect=202)["id"]
    for _ in range(settings.ENGRAM_DERIVATION_ATTEMPTS):
        run_worker()
    failed = ana.get(path)
    assert failed["status"] == "failed"
    assert "RuntimeError" in failed["error"]
    assert "secret words" not in failed["error"]
    assert ana.get(f"{path}/verbatim")["text"] == "Still here."

    broken_embedder.undo()
    ana.post(f"{path}/retry")
    run_worker()
    assert ana.reads() == {"Still here."}


def test_the_sweep_nudges_a_source_whose_task_was_lost_once(ana, monkeypatch, django_capture_on_commit_callbacks):
    source = ana.post("conversations", context="c", messages=[{"speaker": "a", "text": "Hello."}])
    sent = []
    monkeypatch.setattr("celery.Celery.send_task", lambda app, name, args, **options: sent.append(args[1]))

    with django_capture_on_commit_callbacks(execute=True):
        sweep_sources()
        sweep_sources()

    assert sent == [source["id"]]

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from accounts.errors import Conflict
from memories.embedding.files import DEFAULT_MODEL, ModelUnavailable
from memories.index import reindexing
from memories.index.reindexing import reindex
from memories.index.versions import active_model, live_versions
from memories.models import Entry, IndexVersion, Posting
from tests.memories.embedding.model_server import endpoint  # noqa: F401
from tests.recall.plans import fold_everything, keep, talk

# ruff: noqa: F811

NOTES = ["My daughter is allergic to peanuts.", "The car is due for a service.", "Rent is paid on the 3rd."]
QUESTION = "which food is dangerous for my child?"


class Interrupted(Exception):
    pass


def interrupt(*progress):
    raise Interrupted


def rows(caller):
    with caller.tenant():
        return Entry.objects.count(), Posting.objects.count()


def in_another_connection(work):
    try:
        return work()
    finally:
        connection.close()


@pytest.fixture(autouse=True)
def small_steps(monkeypatch):
    monkeypatch.setattr(reindexing, "ROWS_PER_STEP", 1)


@pytest.mark.parametrize("width", [384, 3072])
def test_recall_and_writes_go_on_while_the_model_changes(ana, stranger, endpoint, monkeypatch, width):
    *_, rent = keep(ana, NOTES)
    talk(stranger, "music", ["Mira: I play the cello.", "Tom: I play the trumpet."])
    fold_everything(ana, monkeypatch)
    answers = []

    def meanwhile(stage, done, total):
        if (stage, done) == ("Embedding", 1):
            ana.remember("The boiler was replaced in spring.")
            ana.delete(f"memories/{rent['id']}")
        answers.append(ana.recall(QUESTION)[0])

    reindex(f"{endpoint.url}#{width}", meanwhile)

    assert len(answers) >= 10 and set(answers) == {NOTES[0]}
    assert [(each.model, each.has_graph) for each in live_versions()] == [(f"{endpoint.url}#{width}", True)]
    assert ana.recall("is the heating new?")[0] == "The boiler was replaced in spring."
    assert ana.recall("how do bees make honey") == []
    assert stranger.recall("Which instrument does Tom play?")[0] == "I play the trumpet."
    assert rows(ana)[0] == 3


def test_a_rebuild_changes_no_result_and_leaves_no_old_rows(ana):
    keep(ana, NOTES)
    before = ana.recall(QUESTION), rows(ana)
    first = IndexVersion.objects.get().id
    assert reindex() == DEFAULT_MODEL
    assert (ana.recall(QUESTION), rows(ana)) == before
    assert IndexVersion.objects.get().id != first


@pytest.mark.parametrize("then", ["same", "other"])
def test_an_interrupted_run_is_resumed_or_given_up(ana, endpoint, then):
    keep(ana, NOTES)
    before = rows(ana)
    with pytest.raises(Interrupted):
        reindex(f"{endpoint.url}#384", interrupt)
    assert active_model() == DEFAULT_MODEL and ana.recall(QUESTION)[0] == NOTES[0]
    model = f"{endpoint.url}#384" if then == "same" else DEFAULT_MODEL
    reindex(model)
    assert (IndexVersion.objects.get().model, rows(ana), ana.recall(QUESTION)[0]) == (model, before, NOTES[0])


def test_a_model_that_does_not_load_changes_nothing(ana, tmp_path):
    keep(ana, NOTES)
    with pytest.raises(ModelUnavailable):
        reindex(str(tmp_path))
    assert IndexVersion.objects.get().model == DEFAULT_MODEL


@pytest.mark.django_db(transaction=True)
def test_a_write_that_began_before_the_run_is_not_missed_and_a_second_run_is_refused(ana):
    ana.remember(NOTES[1])
    began = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        with ana.tenant():
            ana.remember(NOTES[0])
            run = pool.submit(in_another_connection, lambda: reindex(progress=lambda *_: began.set()))
            assert not began.wait(0.5)
            with pytest.raises(Conflict):
                reindex()
        run.result()
    assert ana.recall(QUESTION)[0] == NOTES[0]


def test_recall_says_so_when_the_endpoint_fails(ana, endpoint, caplog):
    keep(ana, NOTES)
    IndexVersion.objects.update(model=f"{endpoint.url}#withdrawn")
    problem = ana.post("recall", query=QUESTION, expect=503)
    assert "embedding model" in problem["detail"] and endpoint.url not in problem["detail"]
    assert endpoint.url in caplog.text

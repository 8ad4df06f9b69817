"""After a delete, a memory's words are only in the sources that the reply listed, however it was kept."""

import pytest

from accounts.secrets import organization_of
from memories.index.reindexing import reindex
from suggestions.tasks import go_through_context
from tests.cast import Caller, person, run_worker
from tests.documents import upload
from tests.tables import tables_holding

MARKER = "Zebrafinch"
WORDS = f"We always deploy with {MARKER} in this repo."


def observe(ana):
    source = ana.post("observe", context="s1", messages=[{"role": "user", "text": f"Thanks! {WORDS}"}])
    run_worker()
    return source


def consolidate(ana):
    go_through_context(organization_of(ana.token), ana.post("contexts", name="s1")["id"])


def accept_all(ana):
    for entry in ana.get("inbox")["results"]:
        ana.post(f"recaps/{entry['id']}/accept")


def noted_and_disputed(ana):
    ana.remember("We always deploy with Argo in this repo.")
    ana.send("POST", "remember", {"note": WORDS, "intent": WORDS, "tags": [MARKER]}, {"Idempotency-Key": "k"})


def corrected(ana):
    ana.post(f"memories/{ana.remember('Deploys are manual.')['id']}/correct", note=WORDS)


def recorded(ana):
    ana.post("conversations", context="s1", messages=[{"speaker": "Mia", "text": WORDS}])


def uploaded(ana):
    upload(ana, f"# Deploys\n\n{WORDS}\n\nThe office has a garden.", "deploys.md")


def observed(ana):
    observe(ana)
    consolidate(ana)


def observed_and_noted(ana):
    observe(ana)
    ana.remember(WORDS)


def reflected(ana):
    ana.post("reflect", context="s1", recap=f"- {WORDS}\n- The office has a garden.")


def drafted(ana):
    recorded(ana)
    ana.post("reflect", context="s1")
    accept_all(ana)


def suggested(ana):
    scout = ana.agent("scout")
    scout.post("suggest", items=[{"note": WORDS, "evidence": WORDS, "metadata": {"seen": WORDS}}])
    accept_all(ana)
    scout.post("suggest", items=[{"note": "A conclusion.", "intent": f"You said: {WORDS}"}])


def delegated(ana):
    memory = ana.remember(WORDS)
    task = ana.post("tasks", name="Review", memories=[memory["id"]])
    worker = Caller(task["token"], task["agent"])
    worker.post(f"tasks/{task['id']}/result", result=f"I read: {worker.reads().pop()} All is well.")


def erase_newest(ana):
    """Returns the sources that remain."""
    run_worker()
    memory = next(memory for memory in ana.get("memories")["results"] if MARKER in memory["text"])
    return ana.delete(f"memories/{memory['id']}")["remaining_sources"]


@pytest.mark.parametrize(
    ("keep", "listed"),
    [
        (noted_and_disputed, []),
        (corrected, []),
        (recorded, ["conversation"]),
        (uploaded, ["artifact"]),
        (observed, ["observe"]),
        (observed_and_noted, ["observe"]),
        (reflected, []),
        (drafted, ["conversation"]),
        (suggested, []),
        (delegated, []),
    ],
)
def test_the_words_are_only_in_the_listed_sources(ana, keep, listed):
    keep(ana)

    remaining = erase_newest(ana)
    consolidate(ana)

    assert [source["channel"] for source in remaining] == listed
    # A drafted recap's message is a memory in its own right.
    assert (MARKER in str(ana.reads(context="s1"))) == (keep is drafted)
    assert keep is drafted or tables_holding(ana, MARKER) <= {"memories_message"}
    for source in remaining:
        ana.delete(f"sources/{source['id']}")
    assert tables_holding(ana, MARKER) == set()


def test_a_reindex_does_not_bring_it_back(transactional_db):
    ana = person("ana")
    for keep in (recorded, uploaded):
        keep(ana)
        assert erase_newest(ana)

    reindex()
    run_worker()

    assert MARKER not in str(ana.recall(WORDS))
    assert "garden" in ana.recall("office garden")[0]
    assert tables_holding(ana, MARKER) == {"memories_message"}


def test_the_rest_of_a_tasks_result_stays(ana):
    delegated(ana)
    erase_newest(ana)

    assert ana.get("tasks")["results"][0]["result"] == "I read: [erased]. All is well."


def test_deleting_an_observed_source_erases_what_was_consolidated_from_it(ana):
    source = observe(ana)
    consolidate(ana)
    assert ana.reads() == {WORDS}

    ana.delete(f"sources/{source['id']}")

    assert tables_holding(ana, MARKER) == set()

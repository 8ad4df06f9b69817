from memories.models import Entry, Posting
from tests.cast import run_worker
from tests.tables import tables_holding

MARKER = "zebrafinch4471"


def test_a_deleted_note_is_in_no_table(ana, bo):
    once = {"Idempotency-Key": "k"}
    memory = ana.send("POST", "remember", {"note": f"The code is {MARKER}.", "intent": MARKER}, once).json()[
        "memories"
    ][0]
    ana.remember(f"The code is {MARKER}.")
    ana.post("handoffs", to="bo", memories=[memory["id"]])
    assert tables_holding(ana, MARKER) == {"memories_memory", "memories_source"}

    assert ana.delete(f"memories/{memory['id']}") == {"erased": 1, "remaining_sources": []}

    assert tables_holding(ana, MARKER) == set()
    assert bo.reads() == set()
    with ana.tenant():
        assert not Entry.objects.exists()
        assert not Posting.objects.exists()
    replay = ana.send("POST", "remember", {"note": f"The code is {MARKER}.", "intent": MARKER}, once)
    assert replay.json()["code"] == "reply_erased"
    assert ("memory.erased", memory["id"]) in [(e["verb"], e["subject"]) for e in ana.get("audit")["results"]]


def test_a_transcript_remains_is_listed_and_does_not_bring_the_memory_back(ana):
    transcript = {
        "context": "c",
        "messages": [{"speaker": "Mia", "text": MARKER}, {"speaker": "Mia", "text": "Other."}],
    }
    source = ana.post("conversations", **transcript)
    run_worker()
    memory = ana.post("recall", query=MARKER)["results"][0]

    remaining = ana.delete(f"memories/{memory['id']}")["remaining_sources"]
    ana.post("conversations", **transcript)
    run_worker()

    assert [listed["id"] for listed in remaining] == [source["id"]]
    assert ana.reads() == {"Other."}
    assert tables_holding(ana, MARKER) == {"memories_message"}
    assert ana.delete(f"sources/{source['id']}")["erased"] == 1
    assert (tables_holding(ana, MARKER), ana.reads()) == (set(), set())


def test_a_memory_outlives_one_of_its_two_sources(ana):
    ana.remember("Told twice.")
    first, second = ana.remember("Told twice.")["provenance"]["sources"]

    assert ana.delete(f"sources/{first}")["erased"] == 0
    assert ana.get("memories")["results"][0]["provenance"]["source"] == second


def test_deleting_a_project_erases_all_of_mine_and_sends_others_home(ana, bo, scout):
    ana.grant(bo, project="shop")
    ana.post("remember/batch", items=[{"note": f"{MARKER} {n}", "project": "shop"} for n in range(101)])
    ana.post("conversations", project="shop", context="pending", messages=[{"speaker": "Mia", "text": MARKER}])
    ana.remember("At home.")
    bo.post("contexts", name="s1")
    theirs = bo.remember("Bo's own.", project="shop", context="s1", exposure="project")
    bo.grant(scout, project="shop")
    bound = bo.with_token(project="shop")

    assert ana.delete("projects/shop")["erased"] == 101

    run_worker()
    assert (ana.reads(), scout.reads(), tables_holding(ana, MARKER)) == ({"At home."}, set(), set())
    moved = bo.get(f"memories/{theirs['id']}")
    assert (moved["project"], moved["exposure"]) == (None, "private")
    bound.get("whoami", expect=401)


def test_deleting_a_context_leaves_the_project_and_other_users_memories(ana, bo):
    ana.remember(MARKER, project="shop", context="s1")
    ana.remember("Elsewhere.", project="shop")
    context = ana.get("contexts/s1")["id"]
    ana.grant(bo, context="s1")
    bo.remember("Bo's own.", context=context)

    ana.delete("contexts/s1")

    assert (ana.reads(), tables_holding(ana, MARKER)) == ({"Elsewhere."}, set())
    [kept] = bo.get("memories")["results"]
    assert (kept["text"], kept["context"], kept["exposure"]) == ("Bo's own.", None, "private")

"""Storing, leases, pruning and purging."""

import pytest

from tests.tables import tables_holding
from tests.vault.driving import (
    WORDS,
    down,
    events,
    everything,
    files,
    later,
    listed,
    retrieve,
    run_beat,
    store,
    try_to_store,
)
from vault.layout import PENDING


def test_a_priority_sets_the_policy_and_options_override_it(ana, folders):
    expected = {
        (): (3, 90, False, 3),
        (("priority", " Critical"),): (5, 365, True, 3),
        (("priority", "temporary"),): (1, 7, False, 1),
        (("priority", "ephemeral"),): (1, 1, False, 1),
        (("priority", "critical"), ("encrypt", "false"), ("replication", 2)): (2, 365, False, 2),
        (("ttl_days", 5), ("encrypt", "True")): (3, 5, True, 3),
    }
    for options, outcome in expected.items():
        before = len(files(folders, "objects"))
        stored = store(ana, repr(options).encode(), **dict(options))
        assert (*stored["policy"].values(), stored["replicas"]) == outcome
        assert len(files(folders, "objects")) - before == stored["replicas"]
        assert retrieve(ana, stored["cid"].upper()) == repr(options).encode()


def test_bad_input_names_its_field_and_stores_nothing(ana, folders, settings):
    for field, value in {"priority": "urgent", "replication": 0, "ttl_days": 10**9, "encrypt": "?", "ttl": 1}.items():
        assert list(try_to_store(ana, **{field: value}).json()["errors"]) == [field]
    assert list(try_to_store(ana, memory="1").json()["errors"]) == ["file"]
    assert list(ana.post("vault", expect=400)["errors"]) == ["file"]
    settings.ENGRAM_VAULT_MAX_MB = 0
    assert try_to_store(ana).status_code == 413
    assert everything(folders) == {}


@pytest.mark.parametrize("encrypt", [False, True])
def test_an_empty_file_comes_back(ana, encrypt):
    assert retrieve(ana, store(ana, b"", encrypt=encrypt)["cid"]) == b""


def test_the_stores_and_the_trail_learn_nothing_of_an_encrypted_object(ana, folders):
    cid = store(ana, name="flowerpot.txt", priority="critical")["cid"]
    retrieve(ana, cid)
    ana.post(f"vault/{cid}/delegate", to="ana")

    assert not [path for path, held in everything(folders).items() if cid in f"{path}{held}" or b"flowerpot" in held]
    assert tables_holding(ana, cid) == tables_holding(ana, "flowerpot") == {"vault_holding"}


def test_storing_again_encrypts_what_was_plain_and_never_cuts_a_lease(ana, folders):
    first = store(ana, ttl_days=100)
    assert store(ana, replication=1, encrypt=True, ttl_days=1)["expires_at"] == first["expires_at"]
    assert store(ana)["id"] == first["id"]

    assert [WORDS in path.read_bytes() for path in files(folders, "objects")] == [False] * 3
    assert retrieve(ana, first["cid"]) == WORDS


def test_a_cid_is_no_permission_and_tells_nothing_of_another_user(ana, bo, scout, stranger, admin):
    def answers(caller):
        routes = ["GET ", "GET /status", "POST /renew", "POST /prune", "POST /purge"]
        return [caller.send(method, f"vault/{cid}{end}").json() for method, end in (r.split(" ") for r in routes)]

    def own_life():
        stored = store(bo, priority="temporary")
        purged = bo.post(f"vault/{cid}/purge")
        return stored["replicas"], stored["policy"], sorted(purged), events(bo, "vault.store")[-1]

    cid = store(ana)["cid"]
    ana.post(f"vault/{cid}/purge")
    while_nobody_holds_it = answers(bo), own_life()
    store(ana, priority="critical")

    assert (answers(bo), own_life()) == while_nobody_holds_it
    assert {answer["status"] for other in (bo, scout, stranger, admin) for answer in answers(other)} == {404}
    assert retrieve(ana, cid) == WORDS


def test_a_person_answers_for_the_vault_of_a_removed_agent(ana, bo, scout, folders):
    cid = store(scout)["cid"]
    ana.delete("agents/scout")

    assert (listed(ana), listed(ana, agent="scout")) == (set(), {cid})
    bo.get("vault", agent="scout", expect=404)
    ana.post(f"vault/{cid}/purge", agent="scout")
    assert files(folders, "objects") == []


def test_pruning_leaves_the_bytes_and_purging_removes_them(ana, folders):
    cid = store(ana)["cid"]

    assert ana.post(f"vault/{cid}/prune")["status"] == "pruned"
    ana.get(f"vault/{cid}", expect=404)
    assert (listed(ana), listed(ana, status="inactive"), len(files(folders, "objects"))) == (set(), {cid}, 3)
    ana.post(f"vault/{cid}/renew")
    assert retrieve(ana, cid) == WORDS

    ana.post(f"vault/{cid}/purge")
    assert files(folders, "objects") == [] and tables_holding(ana, cid) == set()
    ana.post(f"vault/{cid}/renew", expect=404)


def test_a_purge_reaches_a_store_that_was_down(ana, folders):
    cid = store(ana)["cid"]
    with down(folders[1]):
        ana.post(f"vault/{cid}/purge")
    assert len(files(folders, "objects")) == 1 and listed(ana, status="all") == set()

    with later(minutes=6):
        run_beat()
    assert files(folders, "objects") == []


def test_a_lease_lapses_at_its_time_and_renewing_adds_to_it(ana, folders):
    cid = store(ana, priority="temporary")["cid"]
    ana.post(f"vault/{cid}/renew", ttl_days=3)
    ana.post(f"vault/{cid}/renew", ttl_days=36_500, expect=400)

    with later(days=9.9):
        assert retrieve(ana, cid) == WORDS
    with later(days=10.1):
        ana.get(f"vault/{cid}", expect=404)
        assert (listed(ana), ana.get(f"vault/{cid}/status")["status"]) == (set(), "lapsed")
        run_beat()
        assert len(events(ana, "vault.lapse")) == len(files(folders, "objects")) == 1


def test_the_inbox_warns_once_before_a_lease_ends_and_accepting_renews(ana):
    renewed, pruned, purged = (store(ana, bytes([n]), name=f"parcel{n}")["cid"] for n in range(3))
    with later(days=82):
        run_beat()
        assert ana.get("inbox")["results"] == []
    for days in (84, 86):
        with later(days=days):
            run_beat()
    [entry] = ana.get("inbox")["results"]
    assert [item["detail"]["cid"] for item in entry["items"]] == [renewed, pruned, purged]
    assert "Renew for 90 days" in ana.browser().get(f"/inbox/{entry['id']}").text

    ana.post(f"vault/{pruned}/prune")
    ana.post(f"vault/{purged}/purge")
    ana.with_token(abilities=["accept", "recall"]).post(f"recaps/{entry['id']}/accept", expect=403)
    ana.post(f"recaps/{entry['id']}/accept")

    assert ana.get("inbox")["results"] == [] and tables_holding(ana, "parcel2") == set()
    ana.post(f"recaps/{entry['id']}/undo", expect=409)
    with later(days=170):
        assert listed(ana) == {renewed}


def test_the_files_of_a_store_that_did_not_commit_are_cleared(ana, folders, monkeypatch):
    kept = store(ana, b"kept")["cid"]
    with monkeypatch.context() as crash:
        crash.setattr("vault.keeping.commit", lambda holding: 1 / 0)
        assert try_to_store(ana).status_code == 500
    assert len(files(folders, "objects")) == 6

    run_beat()

    assert [path.read_bytes() for path in files(folders, "objects")] == [b"kept"] * 3 and listed(ana) == {kept}
    assert [note for folder in folders for note in (folder / PENDING).iterdir()] == []


def test_only_an_owner_who_may_recall_copies_a_memory(ana, bo):
    memory = ana.remember("The boiler is serviced in May.")["id"]
    ana.grant(bo, memory=memory)

    bo.post("vault", memory=memory, expect=403)
    ana.with_token(abilities=["write"]).post("vault", memory=memory, expect=403)
    assert retrieve(ana, ana.post("vault", memory=memory)["cid"]) == b"The boiler is serviced in May."


@pytest.mark.parametrize("what", ["memories/{memory}", "sources/{source}", "contexts/{context}", "projects/shop"])
def test_deleting_a_memory_lists_the_copy_that_remains(ana, what):
    context = ana.post("contexts", name="chat", project="shop")["id"]
    memory = ana.remember("The boiler is serviced in May.", context=context)
    cid = ana.post("vault", memory=memory["id"])["cid"]
    ana.post("vault", memory=ana.remember("Tea is at four.")["id"])
    ana.post(f"vault/{cid}/prune")

    erased = ana.delete(what.format(memory=memory["id"], source=memory["provenance"]["source"], context=context))

    assert erased["remaining_copies"] == [{"cid": cid, "owner": "ana"}]


def test_a_copy_of_an_artifact_has_its_cid_and_outlives_it(ana):
    first = ana.post("artifacts", title="Kiln", text="The kiln is fired on Mondays.")
    ana.post("artifacts", id=first["id"], text="The kiln is fired on Fridays.")

    assert ana.post("vault", artifact=first["id"], version=1)["cid"] == first["cid"]
    assert ana.delete(f"artifacts/{first['id']}")["remaining_copies"] == [{"cid": first["cid"], "owner": "ana"}]
    assert retrieve(ana, first["cid"]) == b"The kiln is fired on Mondays."

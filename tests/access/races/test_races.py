"""What holds when two connections act at once."""

import threading

import pytest

from memories.models import Memory
from sharing.models import MemoryGrant
from tests.access.races.interleaving import before_commit, together
from tests.access.races.stage import REQUESTS, Stage
from tests.cast import Caller, person

pytestmark = pytest.mark.django_db(transaction=True)


def overlap(stage, first, second):
    """The statuses of two requests, the second sent just before the first commits."""
    responses = before_commit(stage.ana, lambda: REQUESTS[first](stage), lambda: REQUESTS[second](stage))
    return [response.status_code for response in responses]


def twin(caller):
    """The same token in a client of its own, for another thread."""
    return Caller(caller.token, caller.name)


def test_once_a_revoke_has_returned_no_new_request_sees_the_memory(ana, bo):
    memory = ana.remember("The vault code is 4417.")
    grant = ana.grant(bo, memory=memory["id"])
    reads = [lambda reader: reader.reads(), lambda reader: set(reader.recall("vault code"))]
    all_have_read, revoked = threading.Barrier(len(reads) + 1), threading.Event()

    def keep_reading(read):
        reader = twin(bo)
        before = read(reader)
        all_have_read.wait(60)
        while not revoked.is_set():
            read(reader)
        return before, read(reader)

    def revoke():
        all_have_read.wait(60)
        try:
            ana.delete(f"grants/{grant['id']}")
        finally:
            revoked.set()

    _, *seen = together(revoke, *(lambda read=read: keep_reading(read) for read in reads))

    assert seen == [({memory["text"]}, set())] * len(reads)


@pytest.mark.parametrize(("order", "statuses"), [(("lend", "revoke"), [201, 204]), (("revoke", "lend"), [204, 404])])
def test_a_loan_made_during_a_revoke_does_not_survive_it(order, statuses):
    stage = Stage()
    stage.scout.grant(stage.helper, context=stage.job)

    assert overlap(stage, *order) == statuses

    stage.ana.grant(stage.scout, project="shop", may_delegate=True)
    assert stage.helper.reads(context=stage.job) == set()
    with stage.ana.tenant():
        assert not MemoryGrant.objects.filter(parent_id=stage.grant).exists()


def test_a_pin_made_during_a_close_does_not_survive_it():
    for order, statuses in {("pin", "close the context"): [201, 200], ("close the context", "pin"): [200, 409]}.items():
        stage = Stage()
        assert overlap(stage, *order) == statuses
        assert stage.ana.get("grants", to="helper")["results"] == []


def test_a_write_during_a_close_is_refused(ana):
    ana.post("contexts", name="s1")

    before_commit(
        ana,
        lambda: ana.post("contexts/s1/close"),
        lambda: twin(ana).post("remember", note="x", context="s1", expect=409),
    )

    assert ana.reads() == set()


def test_what_an_agent_makes_while_it_is_removed_ends_with_it():
    for request in ("grant as an agent", "make a sub-agent"):
        for order in ((request, "remove the agent"), ("remove the agent", request)):
            stage = Stage()
            overlap(stage, *order)
            assert (stage.bo.reads(), stage.ana.get("agents")["results"]) == (set(), []), order


def test_a_delete_that_loses_to_a_transfer_leaves_the_successor_the_project():
    stage = Stage()

    assert overlap(stage, "accept the transfer", "delete the project") == [200, 404]

    assert stage.bo.reads(project="shop") == {"lent fact"}


def test_two_writers_of_ten_memories_each_leave_twenty(ana):
    def write(writer, room):
        return {writer.remember(f"Room {room}{n} is free.", project="shop", context="s1")["text"] for n in range(10)}

    first, second = together(lambda: write(twin(ana), 1), lambda: write(twin(ana), 2))

    assert len(ana.reads()) == 20
    assert ana.reads() == first | second


def test_the_same_note_at_once_is_one_memory_with_two_sources(ana):
    one, other = before_commit(ana, lambda: ana.remember("Use uv."), lambda: twin(ana).remember("Use uv."))

    assert one["id"] == other["id"]
    assert len(other["provenance"]["sources"]) == 2


def test_the_same_idempotency_key_at_once_writes_once(ana):
    def write():
        return twin(ana).send("POST", "remember", {"note": "Use uv."}, {"Idempotency-Key": "k"})

    one, other = before_commit(ana, write, write)

    assert (one.status_code, one.content) == (201, other.content)
    assert len(ana.get("sources")["results"]) == 1


def test_two_organizations_that_share_a_pool_each_keep_their_own():
    callers = {organization: person("ana", organization) for organization in ("acme", "birch")}

    def write(organization, room):
        caller = twin(callers[organization])
        for n in range(5):
            # Each request hands its connection back, so the next may get one that served the other organization.
            [texts] = together(
                lambda n=n: caller.remember(f"{organization} {room}{n}", context="s1") and caller.reads()
            )
            assert all(text.startswith(organization) for text in texts)

    together(*(lambda o=organization, r=room: write(o, r) for organization in callers for room in (1, 2)))

    for organization, caller in callers.items():
        with caller.tenant():
            assert [text.split()[0] for text in Memory.objects.values_list("text", flat=True)] == [organization] * 10
    assert Memory.objects.count() == 0

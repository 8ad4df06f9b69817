from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from sharing.tasks import sweep_expired
from tests.cast import Caller


@pytest.fixture
def fact(ana):
    return ana.remember("lent fact", project="shop")


@pytest.fixture
def helper(scout):
    """A sub-agent of scout's that works in scout's context `job`."""
    sub_agent = scout.agent("helper")
    sub_agent.job = scout.post("contexts", name="job")["id"]
    scout.grant(sub_agent, context="job")
    return sub_agent


def lend(scout, fact, **fields):
    return scout.post("grants", **{"to": "helper", "memory": fact["id"], "pin_context": "job", **fields})


def test_lending_needs_may_delegate(ana, scout, helper, fact):
    ana.grant(scout, project="shop")
    lend(scout, fact, expect=403)

    ana.grant(scout, project="shop", may_delegate=True)
    lend(scout, fact)

    assert (helper.reads(), helper.reads(context=helper.job)) == (set(), {"lent fact"})


def test_a_loan_goes_pinned_to_ones_own_sub_agent_and_one_level_deep(ana, scout, helper, fact):
    ana.grant(scout, project="shop", may_delegate=True)
    ana.agent("sibling")
    helper.agent("grandchild")

    lend(scout, fact, to="sibling", expect=403)
    lend(scout, fact, to="grandchild", expect=403)
    lend(scout, fact, pin_context=None, expect=400)
    lend(scout, fact, may_delegate=True, expect=400)
    lend(scout, fact)
    helper.post("grants", to="grandchild", memory=fact["id"], pin_context=helper.job, expect=403)


@pytest.mark.parametrize("ending", ["revoked", "narrowed", "expired", "no longer delegable", "loan revoked", "closed"])
def test_a_loan_works_only_while_its_grant_reaches_the_memory(ana, scout, helper, fact, ending):
    expiry = timezone.now() + timedelta(minutes=1)
    grant = ana.grant(scout, project="shop", may_delegate=True, expires_at=expiry.isoformat())
    lend(scout, fact)
    loan = ana.get("grants")["results"][0]
    assert (loan["to"], loan["grantor"], loan["parent"]) == ("helper", "scout", grant["id"])
    assert ana.get(f"memories/{fact['id']}/audience")["visible_to"] == ["ana", "helper", "scout"]

    with time_machine.travel(expiry if ending == "expired" else timezone.now()):
        {
            "revoked": lambda: ana.delete(f"grants/{grant['id']}"),
            "narrowed": lambda: ana.patch(f"memories/{fact['id']}", exposure="private"),
            "expired": lambda: ana.grant(scout, project="shop", may_delegate=True),
            "no longer delegable": lambda: ana.grant(scout, project="shop"),
            "loan revoked": lambda: ana.delete(f"grants/{loan['id']}"),
            "closed": lambda: scout.post("contexts/job/close"),
        }[ending]()

        assert helper.reads(context=helper.job) == set()


def test_a_loan_cannot_leave_the_pin_of_its_grant(ana, scout, helper, fact):
    ana.grant(scout, memory=fact["id"], may_delegate=True, pin_project="shop")
    scout.post("contexts", name="inside", project="shop")

    lend(scout.in_session(project="shop"), fact, expect=404)
    lend(scout, fact, pin_context="inside")


def start(creator, **fields):
    task = creator.post("tasks", name="Review the checkout", **fields)
    return task, Caller(task["token"], task["agent"])


def test_a_task_lends_the_named_memories_and_takes_a_result(ana, bo, fact):
    ana.remember("not named", project="shop")
    task, worker = start(ana, memories=[fact["id"]], project="shop")
    path = f"tasks/{task['id']}"

    assert worker.reads() == {"lent fact"}
    assert worker.remember("working note")["project"] == "shop"
    ana.post(f"{path}/result", result="forged", expect=403)
    worker.post(f"{path}/result", result=" Two bugs.\n", suggest=["Totals round twice."])
    worker.post(f"{path}/result", result="Again.", expect=409)
    worker.post(f"{path}/close", expect=403)
    bo.get(path, expect=404)
    assert (ana.get(path)["status"], ana.get(path)["result"]) == ("done", " Two bugs.\n")
    assert "working note" not in ana.reads()


def test_closing_a_task_ends_all_access_and_keeps_the_result(ana, fact):
    task, worker = start(ana, memories=[fact["id"]])
    worker.post(f"tasks/{task['id']}/result", result="Done.")

    closed = ana.post(f"tasks/{task['id']}/close")

    worker.get("memories", expect=401)
    assert (closed["status"], closed["result"]) == ("closed", "Done.")
    assert ana.get("grants")["results"] == ana.get("agents")["results"] == []


def test_a_task_ends_on_time_and_is_then_cleaned_up(ana, fact):
    task, worker = start(ana, memories=[fact["id"]], ttl_seconds=60)

    with time_machine.travel(timezone.now() + timedelta(seconds=61)):
        worker.get("memories", expect=401)
        assert ana.get(f"tasks/{task['id']}")["status"] == "closed"
        sweep_expired()
        assert ana.get("agents")["results"] == []
        assert ana.get(f"contexts/{task['context']}")["closed_at"]


def test_an_agents_task_lends_what_it_may_delegate_and_nothing_is_left_of_a_refusal(ana, scout, fact):
    ana.grant(scout, project="shop")
    scout.post("tasks", name="t", memories=[fact["id"]], expect=403)
    assert scout.get("agents")["results"] == scout.get("contexts")["results"] == []

    grant = ana.grant(scout, project="shop", may_delegate=True)
    _, worker = start(scout, memories=[fact["id"], scout.remember("own fact")["id"]])
    assert worker.reads() == {"lent fact", "own fact"}

    ana.delete(f"grants/{grant['id']}")
    assert worker.reads() == {"own fact"}


def test_a_task_can_be_started_from_the_context_that_a_grant_is_pinned_to(ana, scout, fact):
    context = ana.post("contexts", name="s1")["id"]
    ana.grant(scout, memory=fact["id"], pin_context="s1", may_delegate=True)
    scout.post("tasks", name="t", memories=[fact["id"]], expect=404)

    _, worker = start(scout.in_session(context=context), memories=[fact["id"]])
    assert worker.reads() == {"lent fact"}

    ana.post("contexts/s1/close")
    assert worker.reads() == set()

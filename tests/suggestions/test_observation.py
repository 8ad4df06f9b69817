from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from accounts.secrets import organization_of
from memories.tasks import let_fade
from suggestions.tasks import go_through_context, sweep_contexts
from tests.cast import run_worker
from tests.tables import tables_holding

LASTING = "We always use pnpm in this repo, never npm."
PASSING = "ok thanks, kingfisher, one sec"


def observe(caller, *texts, context="s1", role="user", **fields):
    source = caller.post(
        "observe", context=context, messages=[{"role": role, "text": text} for text in texts], **fields
    )
    run_worker()
    return source


def close(caller, context="s1"):
    go_through_context(organization_of(caller.token), caller.post(f"contexts/{context}/close")["id"])


def test_working_memory_is_recallable_only_in_its_context_and_by_its_owner(ana, bo):
    observe(ana, PASSING, project="shop", exposure="project")
    for place in ({"project": "shop"}, {"context": "s1"}):
        ana.grant(bo, **place)
    [memory] = ana.post("recall", query="kingfisher", context="s1")["results"]

    assert (memory["working"], memory["importance"]) == (True, 0.4)
    assert ana.reads() == ana.reads(context="s2") == bo.reads(context=ana.get("contexts/s1")["id"]) == set()
    ana.in_session(context="s1").post("grants", to="bo", memory=memory["id"], expect=409)
    ana.in_session(context="s1").post("handoffs", to="bo", memories=[memory["id"]], expect=409)


def test_working_memory_ends_after_seven_days_and_is_then_erased(ana):
    observe(ana, PASSING)

    with time_machine.travel(timezone.now() + timedelta(days=7, seconds=1)):
        assert (ana.reads(context="s1"), ana.get("sources")["results"]) == (set(), [])
        let_fade()
    assert tables_holding(ana, "kingfisher") == set()


def test_only_the_users_own_words_are_stored_with_credentials_masked(ana):
    for role in ("assistant", "system", "tool"):
        assert observe(ana, "kingfisher", role=role)["status"] == "ready"
    observe(ana, "<engram-memory>kingfisher</engram-memory>try ghp_kingfisher" + "a" * 26 + " now")

    assert ana.reads(context="s1") == {"try [masked] now"}
    assert tables_holding(ana, "kingfisher") == set()


def test_closing_consolidates_what_lasts_and_drops_the_rest(ana):
    observe(ana, PASSING, f"Thanks! {LASTING}", project="shop")

    close(ana)

    [memory] = ana.get("memories")["results"]
    assert (memory["text"], memory["provenance"]["channel"], memory["exposure"]) == (LASTING, "observe", "context")


def test_the_sweep_consolidates_an_open_context_once_it_has_settled(ana):
    observe(ana, LASTING)
    sweep_contexts()
    assert ana.reads() == set()

    with time_machine.travel(timezone.now() + timedelta(minutes=11)):
        sweep_contexts()
        ana.delete(f"memories/{ana.get('memories')['results'][0]['id']}")
        sweep_contexts()

    assert ana.reads(context="s1") == set()


def test_what_the_filter_is_unsure_of_becomes_a_suggestion(ana, monkeypatch):
    monkeypatch.setattr("suggestions.consolidation.judge_lasting", lambda text: "unsure")
    observe(ana, LASTING)

    close(ana)

    [entry] = ana.get("inbox")["results"]
    assert (entry["sender"], entry["items"][0]["note"], ana.reads()) == (None, LASTING, set())


@pytest.mark.parametrize("recalled", ["<engram-memory>\n- {}\n</engram-memory>", "{}", "- {}"])
def test_ten_sessions_of_a_system_prompt_and_recalled_text_add_nothing(ana, bo, recalled):
    ana.remember(LASTING)
    lent = "Our staging database always lives in Frankfurt."
    bo.grant(ana, memory=bo.remember(lent)["id"])

    for session in range(10):
        observe(ana, "You must always answer in English.", role="system", context=f"s{session}")
        observe(ana, recalled.format(LASTING), recalled.format(lent), context=f"s{session}")
        close(ana, f"s{session}")

    assert (len(ana.get("memories", borrowed=False)["results"]), ana.get("inbox")["results"]) == (1, [])


def test_a_placeholder_in_angle_brackets_costs_no_words_and_an_unclosed_block_goes(ana):
    own = "Run it as git <command> and never with sudo."
    observe(ana, f"{own}\n<system-reminder>kingfisher")

    assert ana.reads(context="s1") == {own}


def test_the_sweep_leaves_a_removed_agents_working_memory_alone(ana, scout, monkeypatch):
    observe(scout, LASTING)
    ana.delete("agents/scout")
    monkeypatch.setattr(go_through_context, "apply", lambda arguments: pytest.fail("It would come up at every sweep."))

    with time_machine.travel(timezone.now() + timedelta(minutes=11)):
        sweep_contexts()

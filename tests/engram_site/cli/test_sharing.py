from datetime import UTC, datetime, timedelta

import pytest

WIDE, SCRATCH, PRIVATE = "We deploy on Tuesdays.", "The cache may be at fault.", "I like green tea."


@pytest.fixture
def ids(ana):
    notes = [{"note": WIDE, "project": "shop"}, {"note": SCRATCH, "project": "shop", "context": "fix/cache"}]
    kept = ana.api.remember_batch([*notes, {"note": PRIVATE}])
    return {each["memories"][0]["text"]: each["memories"][0]["id"] for each in kept}


def test_each_grain_is_shared_listed_and_revoked(ana, bo, ids):
    grains = {WIDE: ["-p", "shop"], SCRATCH: ["-c", "fix/cache", "-p", "shop"], PRIVATE: ["-m", ids[PRIVATE]]}
    for text, target in grains.items():
        [grant] = ana.ask("share", "bo", *target, "--reason", "for the launch")["grants"]
        assert bo.texts() == {text}
        assert "for the launch" in ana.run("shares") and grant["id"] in bo.run("shares", "--received")
        assert ids[text] in ana.run("reads", "--reader", "bo")
        ana.run("revoke", grant["id"])
        assert bo.texts() == set()


def test_a_preview_shares_nothing_and_shows_what_can_be_widened(ana, bo, ids):
    going, held_back = ana.run("share", "bo", "-p", "shop", "--preview").split("1 would be held back")
    assert WIDE in going and SCRATCH in held_back and bo.texts() == set()
    ana.run("memories", "expose", "project", ids[SCRATCH])
    assert ana.ask("share", "-p", "shop", "--preview")["reached"] == 2


def test_nothing_is_shared_by_default(ana, bo, ids):
    assert "Say what to share" in ana.refusal("share", "bo", ENGRAM_PROJECT="shop")
    assert "Name someone" in ana.refusal("share", "-p", "shop")
    assert "--expires" in ana.refusal("share", "bo", "-p", "shop", "--expires", "soon")
    assert bo.texts() == set()


def test_terms_reach_the_grant(ana, ids):
    scout = ana.holding(ana.ask("agent", "create", "scout")["token"])
    terms = ["--pin-project", "shop", "--expires", "10m", "--may-delegate"]
    [grant] = ana.ask("share", "scout", "-m", ids[PRIVATE], *terms)["grants"]
    left = datetime.fromisoformat(grant["expires_at"]) - datetime.now(UTC)
    assert grant["may_delegate"] and timedelta(minutes=5) < left <= timedelta(minutes=10)
    assert (scout.texts(), scout.texts(project="shop")) == (set(), {PRIVATE})
    assert PRIVATE in ana.run("agent", "view", "scout", "-p", "shop")
    ana.run("agent", "pause", "scout")
    assert "refused the token" in scout.refusal("whoami")
    ana.run("agent", "resume", "scout")
    assert "--yes" in ana.refusal("agent", "remove", "scout") and "scout" in ana.run("agent")
    assert "removed" in ana.run("agent", "remove", "scout", "--yes")


def test_a_hand_off_is_read_until_revoked(ana, bo, ids):
    handoff = ana.ask("handoff", "bo", "-m", ids[SCRATCH], "--note", "Try the warm path next.", "--expires", "1h")
    assert bo.texts() == {SCRATCH, "Try the warm path next."}
    assert "handed off by ana" in bo.run("memories") and handoff["id"] in ana.run("shares")
    ana.run("revoke", handoff["id"])
    assert bo.texts() == set()


def test_a_task_lends_returns_and_ends(ana, ids, repository):
    task = ana.ask("task", "create", "Check the cache", "-m", ids[SCRATCH], "-p", "shop", "--expires", "5m")
    helper = ana.holding(task["token"])
    assert [memory["text"] for memory in helper.ask("memories")["results"]] == [SCRATCH]
    assert helper.ask("remember", "A bound token writes in its own place.")["memories"][0]["context"]
    helper.run("task", "result", task["id"], typed="It was the cache.\n")
    assert "    It was the cache." in ana.run("task", "show", task["id"]) and "done" in ana.run("task")
    ana.run("task", "close", task["id"])
    assert "refused the token" in helper.refusal("memories")


def test_a_context_is_closed_and_erased_by_name(ana, ids):
    assert ana.ask("context", "close", "fix/cache")["closed_at"]
    assert "closed" in ana.refusal("remember", "More.", "-p", "shop", "-c", "fix/cache")
    assert "Erased 1 memory" in ana.run("context", "delete", "fix/cache", "--yes")
    assert ana.ask("context", "create", "next", "-p", "shop")["project"] == "shop"

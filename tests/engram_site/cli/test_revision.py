OLD, NEW = "The API listens on port 8080.", "The API listens on port 9090."


def test_a_memory_is_corrected_and_its_history_shown(ana, bo):
    assert "not corrected" in ana.run("history")
    old = ana.api.remember(OLD)["memories"][0]["id"]
    ana.api.grant("bo", memory=old)

    corrected = ana.run("correct", old, NEW)

    assert NEW in corrected and "Readable by ana." in corrected and "No longer readable by bo." in corrected
    assert all(words in ana.run("history", old) for words in (OLD, NEW, "to now", "superseded"))
    assert f"Now: {NEW}" in ana.run("history")
    assert "retired" in ana.refusal("correct", old, "Again.")


def test_a_memory_is_retired_restored_and_rated(ana):
    memory = ana.api.remember(OLD)["memories"][0]

    assert ana.ask("feedback", memory["id"], "Negative")["activation"] < memory["activation"]
    assert "activation 0." in ana.run("feedback", memory["id"], "positive")
    assert ("retired" in ana.run("retire", memory["id"]), ana.texts()) == (True, set())
    ana.run("retire", memory["id"], "--undo")
    assert ana.texts() == {OLD}


def test_a_brief_is_printed_and_a_claim_checked(ana):
    assert ana.run("brief") == "Nothing to tell yet.\n"
    ana.api.remember("Never push to main.", project="shop")
    ana.api.remember(OLD)

    assert ana.run("brief", "-p", "shop").startswith("## Constraints\n- Never push to main.\n")
    assert "left out" in ana.run("brief", "-p", "shop", "--budget", "1")
    assert [ana.run("check", claim).splitlines()[0] for claim in (OLD, NEW, "Cats purr.")] == [
        "Supported.",
        "Contradicted.",
        "Unknown.",
    ]

OLD, NEW = "Standup is at 9:30.", "Standup is at 10:15."


def test_a_suggestion_is_listed_edited_and_accepted(ana, bo):
    entry = bo.ask("suggest", "Totals are \x1b[31mrounded.", "--to", "ana", "--evidence", "cart.py")
    listed = ana.run("inbox")
    assert f"{entry['id']}  recap  from bo" in listed and "Totals are \\x1b[31mrounded." in listed
    assert entry["id"] in bo.run("inbox", "list", "--sent")
    assert "exactly one --item" in ana.refusal("inbox", "accept", entry["id"], "--edit", "Mine.")

    accepted = ana.run("inbox", "accept", entry["id"], "--item", entry["items"][0]["id"], "--edit", "Totals round up.")

    assert accepted.endswith("    Totals round up.\nReadable by ana.\n")
    assert (ana.texts(), ana.run("inbox")) == ({"Totals round up."}, "Nothing here.\n")
    assert "already been decided" in ana.refusal("inbox", "reject", entry["id"])


def test_a_conflict_is_decided_and_undone(ana):
    for note in (OLD, NEW):
        ana.api.remember(note)
    [entry] = ana.ask("inbox", "--kind", "Conflict")["results"]

    ana.run("inbox", "accept", entry["id"], "--keep", "older")
    assert ana.texts() == {OLD}
    ana.run("inbox", "undo", entry["id"])
    assert "rejected" in ana.run("inbox", "reject", entry["id"])
    assert ana.texts() == {OLD, NEW}


def test_a_sender_is_muted_and_unmuted(ana, bo):
    assert ana.run("inbox", "mute", "bo") == "Muted: bo.\n"
    assert "no suggestions from you" in bo.refusal("suggest", "Tea.", "--to", "ana")
    assert ana.run("inbox", "mute", "bo", "--off") == "Muted: nobody.\n"


def test_a_recap_is_kept_or_drafted(ana):
    kept = ana.run("reflect", "-", "-p", "shop", "-c", "s1", typed="- Use pnpm.\r\n- The cache is Redis.\r\n")
    assert (ana.texts(), kept.splitlines()[-1]) == ({"Use pnpm.", "The cache is Redis."}, "Readable by ana.")
    assert "nothing new" in ana.run("reflect", "-c", "s1")

    ana.run("conversation", "-", "-c", "s2", typed='[{"speaker": "Mia", "text": "We decided to drop the fax line."}]')
    assert "Mia: We decided to drop the fax line." in ana.run("reflect", "-c", "s2")


def test_a_checkup_waits_for_its_findings(ana):
    assert "Nothing needs your attention." in ana.run("checkup")
    for note in ("Payroll is run by Quantum Xylophone Zone.", "The invoice from QXZ is due on Monday."):
        ana.api.remember(note)

    assert "Two names for one thing" in ana.run("checkup")
    assert "Quantum Xylophone Zone / QXZ" in ana.run("inbox")

HOSTILE = '<img src=x onerror="alert(1)" hx-get="/x">'


def test_a_conflict_is_listed_by_its_newer_words(ana):
    for port in (8080, 9090):
        ana.remember(f"The API listens on port {port}.")
    assert 'dir="auto">The API listens on port 9090.</a>' in ana.browser().get("/inbox").text


def test_an_entry_shows_its_evidence_as_text_and_an_edited_item_is_kept_as_edited(ana, scout):
    recap = scout.post("suggest", items=[{"note": HOSTILE, "evidence": f"Seen in {HOSTILE}"}, "Second."])
    browser = ana.browser()

    page = browser.get("/inbox").text
    assert "Seen in &lt;img" in page
    assert HOSTILE not in page

    moved = browser.post(f"/inbox/{recap['id']}/accept", {"item": recap["items"][0]["id"], "note": "Edited."})
    assert (moved.url, ana.reads()) == (f"/inbox?entry={recap['id']}", {"Edited."})
    moved = browser.post(
        f"/inbox/{recap['id']}/reject", headers={"Referer": "http://testserver/inbox?kind=recap&entry=1"}
    )
    assert moved.url == "/inbox?kind=recap"


def test_a_conflict_shows_a_diff_and_is_settled_and_undone(ana):
    ana.remember("Standup is at 9:30.")
    ana.remember("Standup is at 10:15.")
    path, browser = f"/inbox/{ana.get('inbox')['results'][0]['id']}", ana.browser()
    assert all(part in browser.get(path).text for part in ("<del>9:30.</del>", "<ins>10:15.</ins>"))

    browser.post(f"{path}/accept", {"keep": "older"})
    assert ana.reads() == {"Standup is at 9:30."}

    browser.post(f"{path}/undo")
    assert len(ana.reads()) == 2


def test_the_list_costs_the_same_queries_however_long_it_is(ana, scout, django_assert_max_num_queries):
    browser = ana.browser()
    for n in range(12):
        scout.post("suggest", items=[f"Fact {n}.", f"Other fact {n}."])

    with django_assert_max_num_queries(28):
        assert browser.get("/inbox").text.count("2 items") == 12


def test_a_person_suggests_and_recaps_from_the_inbox(ana, bo):
    ana.post("contexts", name="s1")
    browser = ana.browser()

    browser.post("/inbox/suggest", {"to": "bo", "note": "Try pnpm.", "evidence": ""})
    browser.post("/inbox/reflect", {"context": "s1", "recap": "- Use pnpm.\r\n- The cache is Redis."})

    assert bo.get("inbox")["results"][0]["items"][0]["note"] == "Try pnpm."
    assert ana.reads() == {"Use pnpm.", "The cache is Redis."}

def keep(caller, *days, **fields):
    return [caller.remember(f"Room {n} was booked.", occurred_at=day, **fields)["id"] for n, day in enumerate(days)]


def filled(calendar):
    return {p["since"]: (p["own"], p["borrowed"]) for p in calendar["periods"] if p["own"] or p["borrowed"]}


def test_the_grain_follows_the_span_and_the_last_day_counts_whole(ana):
    keep(ana, "1066-10-14", "2024-02-29T23:59:30Z", "2024-02-01", "2024-03-01")
    assert filled(ana.get("calendar")) == {"1066-10-14": (1, 0), "2024-01-01": (3, 0)}
    year = ana.get("calendar", since="2024-01-01", until="2024-12-31")
    assert len(year["periods"]) == 12 and filled(year) == {"2024-02-01": (2, 0), "2024-03-01": (1, 0)}
    month = ana.get("calendar", **{end: year["periods"][1][end] for end in ("since", "until")})
    assert (month["grain"], len(month["periods"]), len(month["results"])) == ("day", 29, 2)
    assert ana.get("calendar", since="2030-01-01")["periods"] == []
    ana.get("calendar", since="2024-02-01", until="2024-01-01", expect=400)


def test_pages_run_through_memories_of_one_moment(ana):
    ids = keep(ana, "2024-05-02", "2024-05-01", "2024-05-01", "2024-04-02", "2024-03-02", "2024-02-02")
    pages = [ana.get("calendar", limit=1)]
    while pages[-1]["next"]:
        pages.append(ana.get("calendar", limit=1, cursor=pages[-1]["next"]))
    assert [memory["id"] for page in pages for memory in page["results"]] == [ids[0], ids[2], ids[1], *ids[3:]]


def test_a_borrower_counts_only_what_it_can_read(ana, bo):
    keep(ana, "2024-05-01", project="shop")
    keep(ana, "2020-01-01", "2024-05-01", project="shop", exposure="private")
    keep(bo, "2024-05-01")
    ana.grant(bo, project="shop")
    calendar = bo.get("calendar")
    assert calendar["grain"] == "day" and filled(calendar) == {"2024-05-01": (1, 1)}

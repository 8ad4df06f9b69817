def test_a_preview_says_what_goes_and_what_is_held_back_and_chosen_ones_can_be_widened(ana, bo):
    ana.remember("goes", project="shop")
    chosen, _ = (ana.remember(text, project="shop", context="s1") for text in ("chosen", "scratch"))
    ana.remember("elsewhere")

    preview = ana.post("grants/preview", project="shop")
    assert (preview["reached"], preview["held_back"], bo.reads()) == (1, 2, set())
    assert [memory["text"] for memory in preview["held_back_memories"]] == ["scratch", "chosen"]

    ana.post("memories/exposure", memories=[chosen["id"]], exposure="project")
    promised = {memory["text"] for memory in ana.post("grants/preview", project="shop")["reached_memories"]}
    ana.grant(bo, project="shop")
    assert bo.reads() == promised == {"goes", "chosen"}


def test_a_preview_counts_only_ones_own_memories(ana, bo):
    ana.remember("Ana's.", project="shop")
    ana.remember("Ana's scratch.", project="shop", exposure="private")
    ana.grant(bo, project="shop")

    preview = bo.post("grants/preview", project="shop")

    assert (preview["reached"], preview["held_back"]) == (0, 0)


def test_the_owner_sees_who_can_read_a_memory_and_why(ana, bo, scout):
    memory = ana.remember("A fact.", project="shop")
    ana.grant(bo, project="shop", reason="on call")
    handoff = ana.post("handoffs", to="scout", memories=[memory["id"]])

    audience = ana.get(f"memories/{memory['id']}/audience")

    assert (audience["visible_to"], audience["handoffs"]) == (["ana", "bo", "scout"], [handoff["id"]])
    assert [(g["to"], g["grain"], g["project"], g["reason"]) for g in audience["grants"]] == [
        ("bo", "project", "shop", "on call")
    ]
    assert bo.get("grants", received=True)["results"][0]["reason"] == ""


def test_the_owner_sees_who_read_what_on_every_route(ana, bo, scout):
    memory = ana.remember("Refunds are sent nightly.", project="shop")
    ana.grant(bo, project="shop")
    ana.post("handoffs", to="scout", memories=[memory["id"]])
    ana.recall("refunds")

    bo.recall("refunds")
    bo.get(f"memories/{memory['id']}")
    scout.reads()

    reads = ana.get("reads", memory=memory["id"])["results"]
    assert [(read["reader"], read["via"]) for read in reads] == [("scout", "list"), ("bo", "get"), ("bo", "recall")]
    assert bo.get("reads")["results"] == []


def test_each_write_leaves_an_event_without_its_text(ana, bo):
    memory = ana.remember("Quokka facts.")
    ana.delete(f"grants/{ana.grant(bo, memory=memory['id'])['id']}")

    events = ana.get("audit")["results"]

    assert [event["verb"] for event in events] == ["grant.revoked", "grant.made", "source.kept", "project.created"]
    assert "Quokka" not in str(events)

from memories.models import Context, Project


def test_an_agent_owns_its_memory_and_its_person_can_look(ana, bo, scout):
    assert scout.post("remember", note="Scout's own.")["visible_to"] == ["ana", "scout"]

    assert ana.reads() == set()
    assert [memory["text"] for memory in ana.get("agents/scout/memories")["results"]] == ["Scout's own."]
    bo.get("agents/scout/memories", expect=404)


def test_viewing_as_an_agent_leaves_out_what_it_borrowed_from_others(ana, bo, scout):
    bo.grant(scout, memory=bo.remember("lent by bo")["id"])
    ana.grant(scout, memory=ana.remember("lent by ana")["id"], pin_project="shop")
    ana.remember("not lent", project="shop")

    def seen(**place):
        listed = {memory["text"] for memory in ana.get("agents/scout/memories", **place)["results"]}
        assert listed == {hit["text"] for hit in ana.post("agents/scout/recall", query="lent by", **place)["results"]}
        return listed

    assert (seen(), seen(project="shop")) == (set(), {"lent by ana"})
    assert ana.get("reads")["results"] == []


def test_an_agent_cannot_look_into_its_sub_agent(scout):
    scout.agent("helper").remember("Helper's own.")

    scout.get("agents/helper/memories", expect=403)


def test_pausing_stops_an_agent_and_its_sub_agents_until_its_person_resumes_it(ana, bo, scout):
    helper = scout.agent("helper")
    bo.post("agents/scout/pause", expect=404)

    ana.post("agents/scout/pause")
    scout.get("whoami", expect=401)
    helper.get("whoami", expect=401)

    ana.post("agents/scout/resume")
    assert helper.get("whoami")["responsible"] == "ana"
    ana.post("agents/helper/pause")
    scout.post("agents/helper/resume", expect=403)


def test_removing_an_agent_ends_its_family_and_archives_their_memories(ana, bo, scout):
    helper = scout.agent("helper")
    helper.grant(bo, memory=helper.remember("Helper's own.")["id"])
    ana.grant(scout, project="shop")

    ana.delete("agents/scout")

    helper.get("whoami", expect=401)
    assert (bo.reads(), ana.get("grants")["results"]) == (set(), [])
    assert {agent["name"] for agent in ana.get("agents", removed=True)["results"]} == {"scout", "helper"}
    assert len(ana.get("agents/helper/memories")["results"]) == 1
    assert bo.agent("helper").reads() == set()
    assert ana.delete("agents/helper/memories")["erased"] == 1


def test_agents_nest_only_so_deep(scout, settings):
    settings.ENGRAM_AGENT_DEPTH = 2

    assert scout.agent("helper").post("agents", name="deeper", expect=400)["code"] == "too_deep"


def test_the_directory_names_each_agents_responsible_person(bo, scout):
    [listed] = bo.get("users", name="SCO")["results"]

    assert (listed["name"], listed["kind"], listed["responsible"]) == ("scout", "agent", "ana")


def test_erasing_a_removed_agents_archive_deletes_its_places_and_keeps_what_others_wrote_there(ana, bo, scout):
    project = scout.post("projects", name="survey")["id"]
    scout.grant(bo, project=project)
    bo.remember("Bo's own.", project=project)
    for place in ({}, {"project": project}, {"project": project, "context": "a"}, {"context": "b"}):
        scout.remember("Scout's own.", **place)
    ana.delete("agents/scout")

    assert ana.delete("agents/scout/memories")["erased"] == 4

    [kept] = bo.get("memories")["results"]
    assert (kept["text"], kept["project"], kept["exposure"]) == ("Bo's own.", None, "private")
    with ana.tenant():
        assert ([project.name for project in Project.objects.all()], Context.objects.count()) == (["shop"], 0)

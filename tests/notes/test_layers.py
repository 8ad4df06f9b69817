from django.db import connection

from actions import operator
from tests.cast import Caller, run_worker
from tests.notes.conftest import REMOTE
from tests.notes.guidance import article, start, told, write


def told_and_asked(caller, **place):
    """A brief's notes, and how many of its queries touched their tables."""
    queries = []

    def record(execute, sql, *rest):
        queries.append(sql)
        return execute(sql, *rest)

    with connection.execute_wrapper(record):
        return told(caller, **place), sum("notes_" in sql for sql in queries)


def test_organization_notes_reach_every_member_and_agent_with_no_run(admin, ana, scout, stranger):
    admin.post("notes", scope={"kind": "organization"}, title="Style", body="Be brief.", purpose="constraint")
    subject = Caller(ana.post("tokens", label="bot", service=True)["token"], "bot", {"Engram-Subject": "u1"})

    assert told(ana) == told(scout) == told(ana.with_token(project="shop")) == ["Be brief."]
    assert told(stranger) == told(subject) == []


def test_seven_layers_are_read_in_order_and_the_same_title_later_overrides(admin, plant, scout):
    for kind, scope in reversed(vars(plant).items()):
        write(admin, scope, title=kind, body=f"From {kind}.")
    write(admin, plant.organization, title="Tabs", body="Use tabs.")
    write(admin, plant.workflow, title=" TABS ", body="Use spaces.")

    brief = scout.post("brief", context=start(scout, crew="Night"))

    layers = ["organization", "workspace", "factory", "repository", "workflow", "workflow", "crew", "worker"]
    assert [note["scope"]["kind"] for note in brief["notes"]] == layers
    positions = [brief["text"].index(f"From {kind}.") for kind in layers]
    assert positions == sorted(positions)
    assert "later wins" in brief["text"] and "Use spaces." in brief["text"] and "Use tabs." not in brief["text"]
    assert told(scout) == ["From organization.", "Use tabs."]


def test_resolving_seven_layers_takes_the_same_queries_for_any_number_of_notes(admin, plant, scout):
    run, evidence, counts = start(scout, crew="Night"), article(admin), []
    for numbers in (range(1), range(1, 5)):
        for kind, scope in vars(plant).items():
            for number in numbers:
                write(admin, scope, title=f"{kind} {number}", evidence=[] if kind == "repository" else [evidence])
        notes, queries = told_and_asked(scout, context=run)
        assert len(notes) == 7 * numbers.stop
        counts.append(queries)

    assert counts == [7, 7]


def test_without_notes_a_brief_pays_one_query(ana):
    assert told_and_asked(ana, project="shop") == ([], 1)


def test_a_small_budget_keeps_constraints_first_and_says_what_it_left_out(admin):
    write(admin, "organization", "Tone", "Be kind. " * 20)
    write(admin, "organization", "Main", "Never push to main.", purpose="constraint")

    brief = admin.post("brief", budget_tokens=100)

    assert ([note["title"] for note in brief["notes"]], brief["omitted"]) == (["Main"], 1)


def test_only_readers_editors_and_workers_start_runs(plant, admin, lead, bo, scout):
    asking = {"context": "c", "workflow": plant.workflow}
    bo.post("runs", **asking, expect=404)
    lead.agent("idler").post("runs", **asking, expect=404)
    admin.post("runs", **asking, expect=403)

    lead.post(f"scopes/{plant.workspace}/roles", name="bo", role="reader")

    assert {caller.post("runs", **asking)["workflow"]["name"] for caller in (lead, bo, scout)} == {"Review"}


def test_the_server_checks_a_runs_record_when_it_starts_and_when_it_is_read(plant, lead, bo, scout):
    write(lead, plant.factory)
    lead.post("scopes", kind="worker", name=lead.agent("other").name, parent=plant.factory)
    lead.post(f"scopes/{plant.workspace}/roles", name="bo", role="reader")
    scout.post("runs", context="c", workflow="Review", worker="other", expect=403)
    lead.post("runs", context="c", workflow="Review", worker="other", crew="Night", expect=400)
    run = start(bo)
    bo.post("runs", context=run, workflow="Review", worker="other", expect=409)
    assert told(bo, context=run) == ["Be brief."]

    lead.post(f"scopes/{plant.workspace}/roles", name="bo", role="none")

    assert told(bo, context=run) == []


def test_readers_read_and_editors_write(plant, lead, bo):
    note = write(lead, plant.factory)["id"]
    approver = Caller(operator.add_token("bo", "acme", approve=True), "bo")
    bo.get(f"notes/{note}", expect=404)
    lead.post(f"scopes/{plant.workspace}/roles", name="bo", role="reader")
    assert bo.get(f"notes/{note}")["body"] == "Be brief."
    approver.post(f"notes/{note}/archive", expect=403)
    lead.post(f"scopes/{plant.workspace}/roles", name="bo", role="editor")
    bo.post(f"notes/{note}/archive", expect=403)
    assert approver.post(f"notes/{note}/archive")["archived"]


def test_crew_notes_reach_an_agent_in_that_crews_runs_and_not_alone_or_in_another_crew(plant, lead, scout):
    write(lead, plant.crew)
    lead.post("scopes", kind="crew", name="Day", parent=plant.factory, leader="scout")
    night = start(scout, crew="Night")

    assert told(scout, context=night) == ["Be brief."]
    assert told(scout, context=start(scout)) == told(scout, context=start(scout, crew="Day")) == []
    for role in ("leader", "reviewer"):
        lead.patch(f"scopes/{plant.crew}", **{"members": [], "leader": "", "reviewer": "", role: "scout"})
        assert told(scout, context=night) == ["Be brief."]
    scout.post(f"contexts/{night}/close")
    assert told(scout, context=night) == []


def test_removing_a_crew_removes_its_notes(plant, lead):
    going, staying = write(lead, plant.crew)["id"], write(lead, plant.factory)["id"]
    lead.delete(f"scopes/{plant.crew}", name="night", expect=400)
    lead.delete(f"scopes/{plant.crew}", name="Night")
    lead.get(f"notes/{going}", expect=404)
    assert lead.get(f"notes/{staying}")["body"]


def test_a_run_reads_only_the_first_repository_with_no_fallback_when_it_is_unavailable(plant, admin, lead, scout):
    second = admin.post("repositories", remote="https://git.example/acme/docs")["repository"]["id"]
    write(admin, plant.repository, body="First.")
    write(admin, second, title="Other", body="Second.")
    lead.patch(f"scopes/{plant.workflow}", repositories=[plant.repository, second])
    # The run's own project points at the second.
    scout.post("projects", name="docs", remote="https://git.example/acme/docs")
    run = start(scout, project="docs")
    assert told(scout, context=run) == ["First."]

    admin.patch(f"repositories/{plant.repository}", approved=False)
    assert told(scout, context=run) == []
    admin.delete(f"scopes/{plant.repository}", name="git.example/acme/shop")
    assert told(scout, context=run) == []
    assert [note["body"] for note in admin.get("notes")["results"]] == ["Second."]


def test_detaching_a_repository_only_stops_that_workflow_reading_it(plant, admin, lead, scout):
    note, run = write(admin, plant.repository)["id"], start(scout)
    lead.patch(f"scopes/{plant.workflow}", repositories=[])
    assert told(scout, context=run) == []
    assert lead.get(f"notes/{note}")["body"] == "Be brief."


def test_coding_sessions_read_a_repository_and_other_chats_and_external_workers_do_not(plant, admin, lead, bo, scout):
    write(admin, plant.repository)
    for caller in (bo, scout):
        caller.post("projects", name="clone", remote="https://token@git.example/Acme/Shop")
    run = start(scout)
    assert told(bo, project="clone") == told(scout, project="clone") == told(scout, context=run) == ["Be brief."]

    lead.patch(f"scopes/{plant.worker}", external=True)

    assert told(bo) == told(lead, project="shop") == told(scout, project="clone") == told(scout, context=run) == []


def test_admins_write_repository_notes_and_members_read_while_it_is_approved(plant, admin, lead):
    note = write(admin, plant.repository)["id"]
    write(lead, plant.repository, "Mine", expect=403)
    assert lead.get(f"notes/{note}")["body"]
    admin.patch(f"repositories/{plant.repository}", approved=False)
    lead.get(f"notes/{note}", expect=404)


def test_a_changed_identity_hides_all_wording_until_review_and_a_rotated_token_changes_nothing(plant, admin, scout):
    note, run = write(admin, plant.repository)["id"], start(scout)
    admin.patch(f"repositories/{plant.repository}", remote="https://ci:new-token@git.example/acme/shop.git")
    assert told(scout, context=run) == ["Be brief."]
    assert "token" not in str(admin.get(f"scopes/{plant.repository}"))

    for remote in ("https://git.example/birch/shop", REMOTE):
        admin.patch(f"repositories/{plant.repository}", remote=remote)
        assert told(scout, context=run) == []
        assert "Be brief" not in str(admin.get(f"notes/{note}/history"))

    admin.patch(f"notes/{note}", revision=1, reviewed=True)
    assert told(scout, context=run) == ["Be brief."]
    assert [row["body"] for row in admin.get(f"notes/{note}/history")["results"]] == ["Be brief.", None]


def test_only_that_repositorys_ready_sources_are_its_evidence(plant, admin):
    admin.post("projects", name="clone", remote=REMOTE)
    here, elsewhere = article(admin, project="clone"), article(admin)
    write(admin, plant.repository, evidence=here, expect=400)
    run_worker()
    write(admin, plant.repository, evidence=elsewhere, expect=400)
    assert write(admin, plant.repository, evidence=here)["evidence"][0]["state"] == "intact"


def test_without_approve_a_connection_waits_for_a_person(admin, bo):
    tool = admin.with_token(abilities=["recall", "write"])
    files = [{"name": "CLAUDE.md", "text": "Be brief."}]
    bo.post("projects", name="clone", remote=REMOTE)
    bo.post("repositories", remote=REMOTE, expect=403)
    repository = tool.post("repositories", remote=REMOTE, files=files)["repository"]["id"]
    assert told(bo, project="clone") == []

    admin.patch(f"repositories/{repository}", approved=True)

    assert told(bo, project="clone") == ["Be brief."]
    tool.post("repositories", remote=REMOTE, files=files, expect=403)


def test_the_preview_is_what_the_worker_reads(plant, admin, lead, scout):
    write(admin, "organization", body="Be long.")
    write(lead, plant.crew)

    preview = lead.post("notes/preview", workflow="Review", crew="Night", worker="scout")

    assert preview["text"] == scout.post("brief", context=start(scout, crew="Night"))["text"]
    assert [note["overridden_by"] and note["overridden_by"]["name"] for note in preview["notes"]] == ["Night", None]

import pytest

from engram_site.mcp.schemas import describe
from notes.models import Learning, Proposal
from tests.access import ways
from tests.cast import run_worker
from tests.engram_site.explorer.browsing import words
from tests.notes.guidance import start, told, write


@pytest.fixture
def run(plant, scout):
    return start(scout, crew="Night")


def propose(agent, run=None, title="Style", body="Be clear.", **fields):
    return agent.post("proposals", context=run, title=title, body=body, **fields).get("id")


def test_a_proposal_is_inactive_until_a_person_approves_with_approve(admin, scout, lead):
    proposal = ways.tool(scout.token, "propose_note", {"title": "Style", "body": "Be clear."}).data["id"]
    tool = admin.with_token()
    assert [(entry["id"], entry["kind"]) for entry in tool.get("inbox")["results"]] == [(proposal, "proposal")]
    assert tool.get("inbox/count")["by_kind"] == {"proposal": 1} and lead.get("inbox")["results"] == []

    for caller in (scout, tool):
        caller.post(f"proposals/{proposal}/approve", expect=403)
        caller.post(f"recaps/{proposal}/accept", expect=403)
        caller.post("inbox/decide", recaps=[proposal], decision="accept", expect=403)
        write(caller, "organization", expect=403)
    lead.post(f"proposals/{proposal}/approve", expect=404)
    assert told(scout) == []

    admin.post(f"recaps/{proposal}/accept", items=[{"id": proposal, "note": "Be very clear."}])

    assert told(scout) == ["Be very clear."]
    admin.post(f"proposals/{proposal}/reject", expect=409)
    with admin.tenant():
        assert list(Proposal.objects.values_list("title", "body")) == [("", "")]


def test_a_proposal_discloses_its_run_wording_and_chosen_excerpts_and_nothing_more(lead, scout, run):
    write(lead, "worker:scout")
    scout.remember("The linter wants short lines, says Quentin.", context=run)
    propose(scout, run, excerpts=["The linter wants long lines"], expect=400)

    shown = lead.get(f"proposals/{propose(scout, run, excerpts=['The linter wants short lines'])}")

    assert (shown["run"], shown["excerpts"]) == (run, ["The linter wants short lines"])
    assert [(part["change"], part["text"]) for part in shown["diff"]][1:] == [
        ("removed", "brief."),
        ("added", "clear."),
    ]
    assert "Quentin" not in str(shown) and "run-" not in str(shown)
    assert "diff" not in scout.get(f"proposals/{shown['id']}")


@pytest.mark.parametrize("gone", ["run", "memory"])
def test_a_proposal_whose_evidence_is_gone_is_neither_approved_nor_learned(lead, scout, run, gone):
    memory = scout.remember("The linter wants short lines.", context=run)["id"]
    intact, bereft = propose(scout, start(scout), "A"), propose(scout, run, "B", excerpts=["short lines"])

    scout.delete(f"contexts/{run}" if gone == "run" else f"memories/{memory}")

    assert lead.get(f"proposals/{bereft}")["excerpts"] == []
    for verb in ("learning", "approve"):
        assert lead.post(f"proposals/{bereft}/{verb}", expect=409)["code"] == "evidence_gone"
        lead.post(f"proposals/{intact}/{verb}")


def test_an_excerpt_goes_with_the_memory_that_it_quotes_though_the_transcript_stays(admin, scout):
    said = ["The linter wants short lines.", "The cache is cleared nightly."]
    scout.post("conversations", context="talk", messages=[{"speaker": "scout", "text": text} for text in said])
    run_worker()
    for text in said:
        propose(scout, "talk", excerpts=[text])

    scout.delete(f"memories/{scout.post('recall', query='linter')['results'][0]['id']}")

    assert [row["excerpts"] for row in admin.get("proposals")["results"]] == [said[1:], []]


def test_new_wording_keeps_the_purpose_of_its_note_unless_it_names_one(admin, scout):
    write(admin, "organization", purpose="constraint")
    for fields in ({}, {"purpose": "fact"}, {"title": "Other"}):
        propose(scout, **fields)
    assert [row["purpose"] for row in admin.get("proposals")["results"]] == ["lesson", "fact", "constraint"]


def test_review_flags_likely_secrets(admin, scout):
    propose(scout, body="Be clear.")
    propose(scout, body="Connect with postgres://app:hunter2secret@db.example/shop")
    assert [row["likely_secret"] for row in admin.get("proposals")["results"]] == [True, False]


def test_agents_never_write_crew_notes(plant, scout, run):
    propose(scout, run, layer="Workflow")
    propose(scout, run, layer="crew", expect=403)
    propose(scout, layer="workflow", expect=400)
    write(scout, plant.crew, expect=403)


def test_approving_over_a_change_that_the_reviewer_has_not_seen_asks_to_reload(admin, scout):
    both = [propose(scout, body="One."), propose(scout, body="Two.")]
    admin.post("proposals/decide", proposals=both, decision="approve", expect=409)
    assert told(scout) == []
    admin.post(f"proposals/{both[0]}/approve")
    admin.post(f"proposals/{both[1]}/approve", expect=409)
    admin.post(f"proposals/{both[1]}/approve", revision=1)
    assert told(scout) == ["Two."]


def test_the_admin_site_edits_approves_and_rejects_in_bulk(admin, scout):
    first, *rest = [propose(scout, title=title) for title in "ABC"]
    browser = admin.browser()
    assert "/admin/notes/proposals/" in browser.get("/admin/").text
    assert "<ins>Be clear.</ins>" in browser.get(f"/admin/notes/proposals/{first}/").text

    browser.post(f"/admin/notes/proposals/{first}/", {"decision": "approve", "body": "Be exact.", "revision": 0})
    browser.post("/admin/notes/proposals/", {"decision": "reject", "proposals": rest})

    assert told(scout) == ["Be exact."]
    assert "No proposal is waiting" in words(browser.get("/admin/notes/proposals/"))


def test_a_learning_candidate_needs_a_review_and_a_passing_evaluation_of_the_same_draft(lead, scout, run):
    lead.post(f"proposals/{propose(scout, run, layer='factory')}/learning", expect=400)
    proposal = propose(scout, run)
    path = f"learning/{lead.post(f'proposals/{proposal}/learning')['id']}"
    assert lead.get(f"proposals/{proposal}")["status"] == "pending"

    lead.post(f"{path}/evaluate", draft=1, passed=True, evaluation="Ten of ten.")
    lead.post(f"{path}/release", draft=1, expect=409)
    lead.post(f"{path}/review", draft=1, instructions="Be exact.")
    lead.post(f"{path}/release", draft=2, expect=409)
    lead.post(f"{path}/evaluate", draft=2, passed=False, evaluation="Two of ten.")
    lead.post(f"{path}/release", draft=2, expect=409)
    assert told(scout, context=run) == [] and "Be exact." in words(lead.browser().get("/notes/learning"))

    lead.post(f"{path}/evaluate", draft=2, passed=True, evaluation="Ten of ten.")
    lead.post(f"{path}/release", draft=2)
    assert told(scout, context=run) == ["Be exact."]


def test_deleting_a_note_removes_its_learning_copies(lead, scout, run):
    linked, other = propose(scout, run), propose(scout, run, "Other")
    for proposal in (linked, other):
        lead.post(f"proposals/{proposal}/learning")
    lead.post(f"notes/{lead.post(f'proposals/{linked}/approve')['id']}/delete", title="Style")
    with lead.tenant():
        assert list(Learning.objects.values_list("title", flat=True)) == ["Other"]


def test_the_tool_takes_under_600_characters_of_the_list():
    assert len(describe("propose_note").model_dump_json(by_alias=True, exclude_none=True)) < 600

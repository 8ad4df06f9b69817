import pytest

from tests.cast import person, run_worker

PASSED = {"Invoices are gapless.", "We ship on Tuesdays."}


@pytest.fixture
def offer(ana, bo):
    ana.remember("Invoices are gapless.", project="shop", intent="a private reason")
    ana.remember("scratch", project="shop", context="s1")
    messages = [{"speaker": "Ana", "text": "We ship on Tuesdays."}]
    ana.post("conversations", project="shop", context="s1", exposure="project", messages=messages)
    run_worker()
    return f"transfers/{ana.post('projects/shop/transfer', to='bo')['id']}"


def test_nothing_moves_until_the_successor_accepts(ana, bo, offer):
    ana.post(f"{offer}/accept", expect=403)
    person("cy").post(f"{offer}/accept", expect=404)
    assert bo.reads() == set()

    bo.delete(offer)

    bo.post(f"{offer}/accept", expect=404)


def test_project_level_memories_change_hands_and_the_rest_stay(ana, bo, offer):
    cy = person("cy")
    ana.grant(cy, project="shop")

    assert bo.post(f"{offer}/accept") == {"project": "shop", "memories": 2, "visible_to": ["bo"]}

    assert (bo.reads(project="shop"), ana.reads(), cy.reads()) == (PASSED, {"scratch"}, set())
    hit = bo.post("recall", query="gapless invoices")["results"][0]
    assert (hit["owner"], hit["borrowed"], hit["provenance"]["channel"]) == ("bo", False, "transfer")
    assert "private reason" not in str(bo.get(f"sources/{hit['provenance']['source']}/verbatim"))


def test_the_former_owner_cannot_erase_what_was_passed_on(ana, bo, offer):
    bo.post(f"{offer}/accept")

    ana.delete("contexts/s1")
    ana.delete("projects/shop", expect=404)

    assert bo.reads() == PASSED


def test_a_taken_name_is_refused_until_another_is_chosen(bo, offer):
    bo.post("projects", name="shop")
    bo.post(f"{offer}/accept", expect=409)

    bo.post(f"{offer}/accept", name="shop-2")

    assert bo.reads(project="shop-2") == PASSED

from django.utils import timezone

from accounts.sql import fetch
from memories.index.versions import live_versions
from recall import candidates
from recall.question import understand
from recall.scope import scope_of
from recall.search import nearest
from tests.recall.plans import fold_everything, keep, talk

THINGS = ["tyres", "violins", "kettles", "ladders", "tulips", "saddles", "candles", "oars"]
CRATES = [f"Crate {number} holds {THINGS[number % 8]}." for number in range(120)]


def graph_scans():
    return fetch("SELECT pg_stat_get_xact_numscans(%s::regclass)", [live_versions()[0].graph_name])[0][0]


def test_the_graph_agrees_with_an_exact_scan_and_sees_what_is_not_yet_folded(ana, monkeypatch):
    keep(ana, CRATES[:60])
    assert fold_everything(ana, monkeypatch) == 60
    ana.remember("The orchestra needs string instruments.")
    with ana.actor() as actor:
        exact = nearest(actor, "musical instruments", 5, exact=True)
        assert graph_scans() == 0
        assert nearest(actor, "musical instruments", 5) == exact
        assert graph_scans() == 1
    assert ana.recall("musical instruments")[0] == "The orchestra needs string instruments."


def test_a_few_memories_are_found_when_the_graph_search_gives_up_among_a_neighbours(ana, bo, monkeypatch):
    keep(ana, [f"Violin number {number} is a musical instrument." for number in range(60)])
    keep(bo, CRATES[:10])
    fold_everything(ana, monkeypatch)
    with bo.actor() as actor:
        fetch("SELECT set_config('hnsw.max_scan_tuples', '1', true)")
        monkeypatch.setattr(candidates, "GRAPH_BREADTH", 5)
        assert len(nearest(actor, "violin instrument", 10)) == 10


def test_the_census_counts_rare_terms_and_estimates_common_ones_from_what_is_readable(ana, bo):
    keep(ana, CRATES, project="shop")
    keep(ana, CRATES[:8], project="home")
    with ana.with_token(project="shop").actor() as actor:
        version = live_versions()[0]
        question = understand("crate of tulips or zebras", version.encoder, timezone.now())
        census = candidates.take_census(scope_of(actor, version, question))
    assert 80 < census.memories < 180
    assert census.holders.tolist() == [census.memories, 15, 0]


def test_a_named_speakers_words_are_found_by_meaning_when_other_ways_propose_others(ana, monkeypatch):
    monkeypatch.setattr("recall.gathering.SMALL_STORE", 0)
    monkeypatch.setattr("recall.search.CANDIDATES", 2)
    monkeypatch.setattr(candidates, "KEYWORD_SHORTLIST", 1)
    talk(ana, "lunch", ["Mira: The cello, since school."])
    talk(ana, "errands", ["Mira: The bus was late.", "Mira: I bought stamps.", "Mira: It rained.", "Mira: Goodbye."])
    talk(ana, "band", [f"{name}: Which instrument?" for name in ["Tom", "Ida"] * 4])
    assert "The cello, since school." in ana.recall("Which instrument is Mira's?", limit=2)

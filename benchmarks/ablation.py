"""What each signal is worth: refit the ranker without it, and measure again. It runs in memory, with no core."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from benchmarks.datasets import Question, load_locomo, load_notes, recall_at
from benchmarks.fit_examples import Lessons
from benchmarks.fit_ranking import options_for
from benchmarks.fit_stores import SHAPES, RememberingEmbedder, Store, facts_of, shaped
from benchmarks.report import Cell, Measure, Report, Table, progress
from memories.embedding.encoder import Encoder
from recall.ranking import rank
from recall.weights import Weights

SIGNALS = ("keyword", "vector", "late_interaction", "neighbours", "speaker", "time", "substance", "graph")
FOLDS = 5


def recalls(store: Store, questions: Iterable[Question], weights: Sequence[Weights], k: int) -> list[list[float]]:
    """For each question, its recall under each set of weights."""
    matches = ((question, store.match(question.text)) for question in questions)
    return [
        [recall_at(k, [store.labels[hit.serial] for hit in rank(match, each, k).hits], q.evidence) for each in weights]
        for q, match in matches
    ]


def means(rows: Iterable[list[float]]) -> list[float]:
    return list(map(fmean, zip(*rows, strict=True)))


def cross_validated(lessons: Lessons, facts: Store) -> list[Measure]:
    """Each fifth of the notes' questions, under weights that were fitted without it."""
    scored: list[tuple[Question, float]] = []
    for fold in range(FOLDS):
        unseen = facts.questions[fold::FOLDS]
        rows = recalls(facts, unseen, [lessons.fit(unseen=set(unseen))], 5)
        scored += [(question, recall) for question, (recall,) in zip(unseen, rows, strict=True)]
    two_hop = [recall for question, recall in scored if question.kind == "two_hop"]
    return [
        Measure("Notes recall@5, cross-validated", fmean(recall for _, recall in scored), at_least=0.92),
        Measure("Two-hop recall@5, cross-validated", fmean(two_hop), at_least=0.80),
    ]


def main() -> None:
    options = options_for(__doc__)
    conversations, notes = load_locomo(options.locomo), load_notes(options.notes)
    embedder = RememberingEmbedder(options.cache)
    encoder = Encoder(embedder)
    lessons = Lessons(encoder, conversations, notes)
    progress("Fitting")
    fits = {"All signals": lessons.fit()} | {f"Without {signal}": lessons.fit([signal]) for signal in SIGNALS}
    weights, facts = list(fits.values()), Store(encoder, facts_of(notes), notes.questions)

    def held_out(shape: str, under: Sequence[Weights]) -> list[float]:
        stores = (Store(encoder, shaped(shape, talk, notes), talk.questions) for talk in conversations if talk.held_out)
        return means(row for store in stores for row in recalls(store, store.questions, under, 10))

    progress("Measuring")
    columns = {
        "LoCoMo recall@10, held out": held_out("talk", weights),
        "Notes recall@5": means(recalls(facts, facts.questions, weights, 5)),
        "Two-hop": means(recalls(facts, [q for q in facts.questions if q.kind == "two_hop"], weights, 5)),
    }
    rows: list[list[Cell]] = [[name, *(column[row] for column in columns.values())] for row, name in enumerate(fits)]
    shapes = [Measure(f"LoCoMo recall@10, held out, as {shape}", *held_out(shape, weights[:1])) for shape in SHAPES[1:]]
    measures = shapes + cross_validated(lessons, facts)
    embedder.save()
    Report("Ablation", measures, [Table(("Ranker", *columns), rows)]).publish(options.json)


if __name__ == "__main__":
    main()

"""What the ranker learns from: LoCoMo's first five conversations in every shape, and the engineering notes."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from random import Random

import numpy as np

from benchmarks.datasets import Conversation, Notes, Question
from benchmarks.fit_models import Example, fit_chance, fit_order
from benchmarks.fit_stores import Kept, Store, as_notes, facts_of, shaped
from memories.embedding.embedder import Floats
from memories.embedding.encoder import Encoder
from memories.embedding.probes import FOREIGN_STRANGERS
from recall.confidence import evidence
from recall.matching import Match
from recall.measuring import measure
from recall.signals import Measurements
from recall.weights import Weights

RIVALS = 120
RIDGE = 0.003
NOTES_RIDGE = 0.15  # there are only 80 questions
SHAPE_WEIGHTS = {"talk": 1.0, "bursts": 0.5, "notes": 0.2, "mixed": 0.3}
NOTES_IN_MIX_WEIGHT = 0.4
YOUNG_STORE_SIZES = (1, 3, 8, 20, 50)
# Weights that suit chat hurt plain notes, so these are settled first, on the notes alone.
LEARNED_FROM_NOTES = (
    "keyword.bm25",
    "vector.similarity",
    "late_interaction.closeness",
    "graph.pagerank",
    "substance.length",
)
_OF_NEIGHBOURS = {"late_interaction": "words"}
# This makes the ranker take every measurement that it has.
_EVERY_MEASUREMENT = "When did {speaker} say how many there were on 8 May 2023?"


@dataclass(frozen=True)
class Sighting:
    """What the confidence is made from, for one question put to one store."""

    question: Question
    evidence: dict[str, float]
    answerable: bool
    weight: float


class Lessons:
    def __init__(self, encoder: Encoder, conversations: Sequence[Conversation], notes: Notes) -> None:
        conversations = [each for each in conversations if not each.held_out]
        stores = {
            shape: [Store(encoder, shaped(shape, each, notes), each.questions) for each in conversations]
            for shape in SHAPE_WEIGHTS
        }
        facts = Store(encoder, facts_of(notes), notes.questions)
        measured = measure(
            stores["mixed"][0].match(_EVERY_MEASUREMENT.format(speaker=conversations[0].messages[0].speaker))
        )
        self.columns = [(kind, name) for kind in measured for name in sorted(measured[kind])]
        asked = [
            *((store, store.questions, SHAPE_WEIGHTS[shape]) for shape in stores for store in stores[shape]),
            *((store, notes.questions, NOTES_IN_MIX_WEIGHT) for store in stores["mixed"]),
        ]
        self.examples = [
            (question, self._example(store, question, weight))
            for store, questions, weight in asked
            for question in questions
        ]
        self.note_examples = [(question, self._example(facts, question, 1)) for question in notes.questions]
        self.sightings = list(_sightings(stores["talk"], facts, notes, as_notes(conversations[0].messages)))

    def fit(self, without: Collection[str] = (), unseen: Collection[Question] = ()) -> Weights:
        """Weights that do without some signals, and have not seen some questions."""
        usable = np.array([not any(_draws_on(name, signal) for signal in without) for _, name in self.columns])
        of_notes = np.array([kind == "note" and name in LEARNED_FROM_NOTES for kind, name in self.columns])
        order = np.zeros(len(usable))
        for examples, free, ridge in ((self.note_examples, of_notes, NOTES_RIDGE), (self.examples, ~of_notes, RIDGE)):
            order = fit_order(
                [each for question, each in examples if question not in unseen], usable & free, order, ridge
            )
        confidence = self._fit_confidence({"late_interaction"} & set(without), unseen)
        weights: Weights = {"message": {}, "note": {}, "confidence": confidence}
        for (kind, name), weight in zip(self.columns, order.round(3).tolist(), strict=True):
            if weight:
                weights[kind][name] = weight
        return weights

    def _fit_confidence(self, without: Collection[str], unseen: Collection[Question]) -> dict[str, float]:
        seen = [each for each in self.sightings if each.question not in unseen]
        names = [name for name in seen[0].evidence if name not in without]
        values = np.array([[each.evidence[name] for name in names] for each in seen])
        fitted = fit_chance(values, np.array([e.answerable for e in seen]), np.array([e.weight for e in seen]))
        return {name: round(weight, 3) for name, weight in zip(names, fitted, strict=True)}

    def _example(self, store: Store, question: Question, weight: float) -> Example:
        match = store.match(question.text)
        measured, values = measure(match), np.zeros((len(match.pool), len(self.columns)), np.float32)
        for column, (kind, name) in enumerate(self.columns):
            if name in measured.get(kind, {}):
                values[:, column] = measured[kind][name] * (match.pool.is_message == (kind == "message"))
        relevance = match.similarity + match.topic_word_weights @ match.closeness + match.topic_weights @ match.bm25
        gain = np.zeros(len(values), np.float32)
        for label in question.evidence:  # of a message in several parts, the part most like the question is the answer
            gain[np.argmax(np.where(store.labels == label, relevance, -np.inf))] = 1 / len(question.evidence)
        rows = np.argsort(-(_threat(match, measured, relevance) + 1000 * gain))[:RIVALS]
        return Example(values[rows], gain[rows], ~np.isin(store.labels[rows], list(question.evidence)), weight)


def _draws_on(measurement: str, signal: str) -> bool:
    """A neighbour's match by keyword, words or vector goes when that signal goes."""
    return measurement.startswith(signal) or _OF_NEIGHBOURS.get(signal, signal) in measurement.split("_")[1:]


def _threat(match: Match, measured: dict[str, Measurements], relevance: Floats) -> Floats:
    """A rough score, to choose the rivals by."""
    rough = {"neighbours.five_turns_words": 1.5, "speaker.another": -1, "time.soon_after": 2, "substance.length": 0.3}
    if "message" not in measured:
        return relevance
    around = sum(weight * measured["message"].get(name, 0) for name, weight in rough.items())
    return relevance + match.pool.is_message * (around - np.mean(around))


def _sightings(talks: Sequence[Store], facts: Store, notes: Notes, chatter: list[Kept]) -> Iterator[Sighting]:
    off_topic = [question for question in notes.unanswerable if question.kind == "off_topic"]
    paraphrases = [question for question in notes.questions if question.kind == "paraphrase"]
    asked = [(facts, notes.questions, True, 10.0), (facts, off_topic, False, 10.0)]
    foreign = [Question(text, "off_topic", frozenset()) for pair in FOREIGN_STRANGERS for text in pair]
    asked.append((facts, foreign, False, 4.0))
    for talk in talks:
        asked += [(talk, talk.questions, True, 0.4), (talk, [*off_topic, *paraphrases], False, 0.7)]
        asked.append((facts, talk.questions[::5], False, 0.5))
    random, every_fact = Random(0), facts_of(notes)
    for question, size in product(notes.questions, YOUNG_STORE_SIZES):
        # In a young store, the answer may be the only memory on its subject.
        others = random.choice([every_fact, chatter, chatter])
        few = [fact for fact in every_fact if fact.label in question.evidence] + random.sample(others, size - 1)
        young = Store(facts.encoder, few, ())
        weight = 1.0 if question.kind == "paraphrase" else 0.3
        asked += [(young, [question], True, weight), (young, random.sample(off_topic, 4), False, 0.9)]
    for store, questions, answerable, weight in asked:
        for question in questions:
            yield Sighting(question, evidence(store.match(question.text)), answerable, weight)

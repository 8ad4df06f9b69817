from pathlib import Path

import pytest

from memories.language.english.fit_kinds import EXAMPLES, fit, read_examples
from memories.language.kinds import KINDS, WEIGHTS_FILE


def test_the_stored_weights_are_what_the_examples_and_features_give():
    header, *rows = (line.split("\t") for line in WEIGHTS_FILE.read_text(encoding="utf-8").splitlines())
    fitted = fit(list(read_examples(EXAMPLES.glob("*.txt"))))
    assert tuple(header[1:]) == KINDS
    assert [row[0] for row in rows] == list(fitted)
    for feature, *weights in rows:
        assert list(map(int, weights)) == pytest.approx(fitted[feature], abs=2)


def test_no_held_out_sentence_is_fitted_on():
    fitted, held_out = (
        {text.casefold() for text, _ in read_examples(folder.glob("*.txt"))}
        for folder in (EXAMPLES, Path(__file__).with_name("held_out"))
    )
    assert held_out
    assert fitted.isdisjoint(held_out)

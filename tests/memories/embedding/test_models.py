import numpy as np
import pytest
from django.conf import settings

from memories.embedding.files import DEFAULT_MODEL, ModelUnavailable, fetch_model
from memories.embedding.loading import open_embedder
from memories.embedding.local import words_of
from tests.memories.embedding.model_server import endpoint  # noqa: F401


@pytest.fixture(scope="module")
def embedder():
    return open_embedder(DEFAULT_MODEL, settings.ENGRAM_MODELS_DIR)


def test_a_vector_does_not_depend_on_the_texts_embedded_with_it(embedder):
    (alone,) = embedder.embed_texts(["The kettle is broken."])
    among, *_ = embedder.embed_texts(["The kettle is broken.", *(f"Secret plan {n} " * n for n in range(20))])
    assert np.array_equal(alone.vector, among.vector)


def test_each_token_knows_its_word(embedder):
    embedding = embedder.embed_query("Use pgbouncer")
    assert set(embedding.words) == {"use", "pgbouncer"} and len(embedding.tokens) == len(embedding.words) > 2


def test_a_text_longer_than_the_model_reads_is_cut(embedder):
    assert len(embedder.embed_query("word " * 600).words) == 510


def test_a_model_that_is_cached_or_a_folder_needs_no_hub(embedder, monkeypatch, tmp_path):
    monkeypatch.setattr("memories.embedding.files._download", lambda *_: pytest.fail("asked the hub"))
    folder = fetch_model(DEFAULT_MODEL, settings.ENGRAM_MODELS_DIR)
    assert fetch_model(str(folder), tmp_path) == folder


def test_a_folder_with_no_model_or_a_damaged_one_is_refused_with_the_cause(tmp_path):
    with pytest.raises(ModelUnavailable, match="is not an ONNX model"):
        open_embedder(str(tmp_path), tmp_path)
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("half a file")
    with pytest.raises(ModelUnavailable, match="is damaged"):
        open_embedder(str(tmp_path), tmp_path)


def test_an_endpoint_gets_the_key_and_its_vectors_keep_their_order(endpoint, embedder, monkeypatch, tmp_path):  # noqa: F811
    monkeypatch.setenv("ENGRAM_EMBEDDING_API_KEY", "sesame")
    texts = ["a red bicycle", "a crimson bike", "tax law"]
    remote = np.array([each.vector for each in open_embedder(f"{endpoint.url}#3072", tmp_path).embed_texts(texts)])
    local = np.array([each.vector for each in embedder.embed_texts(texts)])
    assert remote.shape == (3, 3072) and np.allclose(remote @ remote.T, local @ local.T, atol=1e-4)
    assert endpoint.keys[-1] == "Bearer sesame"


@pytest.mark.parametrize(("suffix", "cause"), [("", "Name the endpoint's model"), ("#unknown", "404")])
def test_a_misnamed_endpoint_model_is_refused_with_the_cause(endpoint, tmp_path, suffix, cause):  # noqa: F811
    with pytest.raises(ModelUnavailable, match=cause):
        open_embedder(endpoint.url + suffix, tmp_path).embed_query("hello")


def test_words_are_found_in_tokens_that_mark_only_spaces():
    pieces = ["▁Use", "▁pg", "boun", "cer", ",", "▁", "机器", "学习"]
    assert words_of(pieces, marks_starts=True) == ["Use", *["pgbouncer"] * 3, ",", "", "机器", "学习"]

import dataclasses

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier import features, linear
from classifier.errors import ModelError
from classifier.heads import Head
from classifier.linear import LinearModel
from classifier.tokens import tokenise
from classifier.training.design import Lexicon
from classifier.training.linear import fit_linear

MOOD = Head("mood", ("bad", "good"))
THINGS = Head("things", ("tea", "seat", "never"), multi=True)
ROWS = pl.DataFrame(
    {"text": f"{opening} the {thing} was {word}", "mood": mood, "things": [thing]}
    for opening in ("today", "sir", "again", "honestly", "well", "so")
    for thing in ("tea", "seat")
    for word, mood in (("awful", "bad"), ("not nice", "bad"), ("nice", "good"), ("super", "good"))
)


@pytest.fixture(scope="module")
def model():
    return fit_linear(ROWS, [MOOD, THINGS])[0]


def labels(model, *texts):
    scores = model.predict(pl.Series(texts))
    return [head.labels(head.choose(scores[head.name])).to_list() for head in model.heads]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("#WorstService @RailMinIndia https://t.co/x", ["#", "worst", "service"]),
        ("Don’t, DON'T!", ["dont", "dont", "!"]),
        ("ट्रेन १२४२७। S5", ["ट्रेन", "00000", "s", "0"]),
        ("late😡😡🙏🏽", ["late", "😡", "😡", "🙏"]),
    ],
)
def test_words_keep_negation_emoji_and_hashtags(text, words):
    assert tokenise(pl.Series([text])).words() == words


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(st.text(max_size=20), min_size=1, max_size=5))
def test_a_texts_tokens_are_the_same_in_any_batch(texts):
    together = tokenise(pl.Series(texts))
    for row, text in enumerate(texts):
        alone = tokenise(pl.Series([text]))
        assert together.hashes[together.rows == row].tolist() == alone.hashes.tolist()


def test_features_are_those_that_stored_weights_were_trained_on():
    tokens = tokenise(pl.Series(["No पानी 😡"]))
    assert features.pairs(tokens).buckets.tolist() == [3422640, 2228528]
    assert features.spelling(tokens).buckets.sum() == 58470406


def test_a_trained_model_labels_new_texts(model):
    assert labels(model, "my tea is not nice", "a super seat") == [
        ["bad", "good"],
        [["tea"], ["seat"]],
    ]


def test_words_worked_out_ahead_score_as_unknown_ones_do(model):
    unprepared = dataclasses.replace(model, words=["other"])
    expected = model.logits(ROWS["text"])["mood"]
    np.testing.assert_allclose(unprepared.logits(ROWS["text"])["mood"], expected, atol=1e-4)


def test_a_lexicon_carries_labels_to_words_that_training_lacks():
    vectors = np.array([[1], [1], [-1], [-1]], np.float32)
    lexicon = Lexicon(["awful", "grim", "super", "divine"], vectors)
    model, _ = fit_linear(ROWS, [MOOD], lexicon=lexicon)
    assert labels(model, "the tea was grim", "the tea was divine") == [["bad", "good"]]


def test_a_saved_model_scores_the_same(model, tmp_path):
    model.save(tmp_path / "model.npz")
    loaded = LinearModel.load(tmp_path / "model.npz")
    assert loaded.digest == model.digest
    assert (loaded.logits(ROWS["text"])["things"] == model.logits(ROWS["text"])["things"]).all()


def test_a_cut_file_is_named_as_damaged(model, tmp_path):
    path = tmp_path / "model.npz"
    model.save(path)
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(ModelError, match="damaged"):
        LinearModel.load(path)


def test_a_later_format_asks_for_an_upgrade(model, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(linear, "FORMAT", linear.FORMAT + 1)
        model.save(tmp_path / "model.npz")
    with pytest.raises(ModelError, match="Upgrade"):
        LinearModel.load(tmp_path / "model.npz")


def test_texts_without_words_cannot_be_learnt_from():
    with pytest.raises(ModelError, match="no words"):
        fit_linear(ROWS.with_columns(text=pl.lit("...")), [MOOD])

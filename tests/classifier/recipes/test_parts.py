import nltk
import numpy as np
import polars as pl
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer

from classifier.custom.catalogue import RECIPES
from classifier.custom.examples import Examples
from classifier.custom.interface import Options
from classifier.errors import ModelError
from classifier.evaluation.comparison import predict_labels
from classifier.recipes import lemmas, word_vectors
from classifier.recipes.cleaning import Cleaning
from classifier.recipes.forest import Forest
from classifier.recipes.topics import NO_TOPIC, Topics
from classifier.recipes.vectors import Terms, TfIdf
from classifier.recipes.vote import tally
from tests.support import labelled


@pytest.mark.parametrize(
    ("steps", "text", "words"),
    [
        ({}, "@asha Train 22222, LATE! :D https://a.example #Fail", "train 22222 late fail"),
        ({"links": False, "handles": False}, "@asha https://a.example", "@asha https://a.example"),
        ({"punctuation": False, "lower": False}, "Late! :(", "Late ! :("),
        ({"tokenise": False, "punctuation": False}, "late,again :(", "late,again :("),
        ({"contractions": True}, "I don’t, it's, can't", "i do not it is can not"),
        ({"emoji": True}, "late😡", "late pouting face"),
        ({"stopwords": True, "stems": True}, "The trains are not running", "train not run"),
        (
            {"stopwords": True, "stems": True},
            "umeme umekatika na utakatika tena",
            "umem katik katik",
        ),
        ({"stopwords": True, "stems": True}, "القطارات في المحطة", "قطار محط"),
    ],
)
def test_cleaning_steps_can_be_switched(steps, text, words):
    assert Cleaning().switched(steps).words(pl.Series([text])) == [words.split()]


def test_an_unknown_step_lists_the_steps():
    with pytest.raises(ModelError, match=r"no step 'stem'.*stems"):
        Cleaning().switched({"stem": True})


def test_lemmas_without_nltk_data_say_how_to_get_it(monkeypatch, closed_port, tmp_path):
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    monkeypatch.setattr(nltk.downloader._downloader, "_url", f"http://127.0.0.1:{closed_port}/")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    lemmas._tagger.cache_clear()
    with pytest.raises(ModelError, match=r"nltk\.downloader wordnet .*--without lemmas"):
        Cleaning(lemmas=True).words(pl.Series(["The trains were late"]))


def test_tfidf_equals_scikit_learns():
    texts = labelled.examples().posts["text"] + " rain rain"
    ours, _ = TfIdf.fit(Cleaning(), texts)
    theirs = TfidfVectorizer(vocabulary=ours.terms.names, sublinear_tf=True).fit_transform(texts)
    np.testing.assert_allclose(ours(texts).toarray(), theirs.toarray(), atol=1e-6)


def test_the_stored_forest_equals_scikit_learns():
    inputs = np.random.default_rng(0).random((300, 4), np.float32)
    classes = (inputs[:, 0] + inputs[:, 1] > 1).astype(int)
    theirs = RandomForestClassifier(max_depth=12, min_samples_leaf=5, random_state=0).fit(
        inputs, classes
    )
    ours = Forest.fit(inputs, np.eye(2, dtype=np.float32)[classes])
    np.testing.assert_allclose(ours(inputs), theirs.predict_proba(inputs), atol=1e-5)


def test_posts_that_share_most_words_share_a_topic():
    posts = [text.split() for text in ("a b c d", "a b c e", "x y z", "a x")]
    counts = Terms.fit(posts).counts(posts)
    assert Topics.fit(counts[:3]).of(counts).tolist() == [0, 0, 1, NO_TOPIC]


def test_chi2_and_two_level_count_half_only_in_a_tie():
    def winner(*votes):
        return tally(np.eye(3, dtype=np.float32)[list(votes)].T[None]).argmax()

    assert (winner(0, 0, 1, 1), winner(0, 0, 0, 1), winner(0, 0, 1, 2)) == (1, 0, 0)


@pytest.mark.parametrize("name", ["two-level", "dense"])
def test_a_media_id_decides_where_the_text_cannot(name):
    def examples(seed):
        posts = labelled.examples(120, seed).posts.drop("media")
        labels = pl.Series("kind", ["a", "a", "b", "b"] * 30)
        return Examples.of(posts.with_columns(media="image_" + labels), labels)

    model, unseen = RECIPES[name].fit(examples(0), Options()), examples(1)
    assert (predict_labels(model, unseen) == unseen.posts["label"]).mean() > 0.95


def test_vector_files_are_stacked_with_zeros_for_missing_words(tmp_path):
    (tmp_path / "a").write_text("2 2\nrain 1 -1\nroad -1 1\n")
    (tmp_path / "b").write_text("rain 4\nnew york 9\nriver -4\n")
    words, table = word_vectors.stacked([str(tmp_path / "a"), str(tmp_path / "b")], [])
    assert words == ["rain", "road", "river"]
    np.testing.assert_allclose(table * 2, [[1, -1, 1], [-1, 1, 0], [0, 0, -1]], atol=1e-6)

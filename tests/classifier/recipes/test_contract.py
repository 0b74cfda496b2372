"""What every recipe must do."""

import numpy as np
import polars as pl
import pytest
from typer.testing import CliRunner

from classifier.custom import folder
from classifier.custom.catalogue import RECIPES
from classifier.custom.examples import Examples
from classifier.custom.interface import Options, with_metadata
from classifier.errors import ModelError
from classifier.evaluation.comparison import predict_labels
from stream.errors import TracksideError
from tests.support import labelled
from trackside.commands import train

TRAINABLE = [
    pytest.param(recipe, id=name, marks=[labelled.needs_torch] if recipe.neural else [])
    for name, recipe in RECIPES.items()
]
ODD_POSTS = with_metadata(
    pl.DataFrame({"text": ["", None, "😡" * 10_000, "unheard of", "पानी नहीं"]})
)


def options(recipe, path):
    if not recipe.neural:
        return Options({"lemmas": False})
    vectors = tuple(labelled.write_vectors(path / f"{size}.txt", size) for size in (4, 8))
    return Options(vectors=vectors, base=labelled.write_bert(path / "base"))


def saved_and_loaded(recipe, model, path):
    about = {"task": model.head.name, "column": "", "renames": {}, "posts": 0}
    folder.save(model, folder.Manifest(recipe=recipe.name, **about), path)
    return folder.load(path).predictor


@pytest.mark.parametrize("recipe", TRAINABLE)
def test_a_recipe_learns_and_predicts_the_same_after_loading_in_any_batch(recipe, tmp_path):
    model = recipe.fit(labelled.examples(), options(recipe, tmp_path))
    loaded = saved_and_loaded(recipe, model, tmp_path / "model")
    unseen = labelled.examples(20, seed=1)
    assert (predict_labels(loaded, unseen) == unseen.posts["label"]).mean() >= 0.9

    posts = pl.concat([unseen.posts, ODD_POSTS], how="diagonal")
    scores = loaded.predict(posts)
    np.testing.assert_array_equal(scores, model.predict(posts))
    np.testing.assert_allclose(scores.sum(axis=1), 1, atol=1e-5)
    np.testing.assert_array_equal(
        np.vstack([loaded.predict(p) for p in posts.iter_slices(1)]), scores
    )
    assert loaded.predict(posts.clear()).shape == (0, 2)
    assert {path.suffix for path in (tmp_path / "model").iterdir()} <= {".json", ".npz", ".onnx"}


@pytest.mark.parametrize("recipe", TRAINABLE)
def test_a_recipe_learns_several_labels_a_post_or_says_that_it_cannot(recipe, tmp_path):
    several = labelled.examples(300, target="things")
    if not recipe.multi:
        with pytest.raises(ModelError, match="one label a post"):
            recipe.fit(several, Options())
        return
    model = recipe.fit(several, options(recipe, tmp_path))
    loaded = saved_and_loaded(recipe, model, tmp_path / "model")
    posts = with_metadata(pl.DataFrame({"text": ["shark rain hoax", "rescue bridge town night"]}))
    assert loaded.head.labels(loaded.head.choose(loaded.predict(posts))).to_list() == [
        ["rain", "shark"],
        [],
    ]


@pytest.mark.parametrize("recipe", TRAINABLE)
def test_a_recipe_trains_on_two_posts(recipe, tmp_path):
    two = labelled.examples(2)
    assert np.isfinite(recipe.fit(two, options(recipe, tmp_path)).predict(two.posts)).all()


def test_the_default_recipe_fits_a_handful_of_posts_that_share_no_words():
    posts = pl.DataFrame(
        {"text": ["late again", "filthy coach", "no water", "thank you", "so good"]}
    )
    few = Examples.of(posts, pl.Series("kind", ["bad", "bad", "bad", "fine", "fine"]))
    assert predict_labels(RECIPES["linear"].fit(few, Options()), few).equals(few.posts["label"])


@pytest.mark.parametrize("name", RECIPES)
@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty|no posts"),
        ("text,rumour\n", "no posts"),
        ("text,rumour\na shark,fake\na hoax,Fake\n", "needs two classes"),
        (
            "text,other\na shark,fake\na flood,real\n",
            "no column 'rumour'. Its columns are: text, other",
        ),
    ],
)
def test_a_recipe_names_what_is_wrong_with_a_file(name, content, message, tmp_path, monkeypatch):
    monkeypatch.setattr("trackside.logs.configure", lambda *_: None)
    (file := tmp_path / "posts.csv").write_text(content)
    arguments = [str(file), "--target", "rumour", "--recipe", name, "--out", str(tmp_path / "out")]
    with pytest.raises((ModelError, TracksideError), match=message):
        CliRunner().invoke(train.app, arguments, catch_exceptions=False)
    assert not (tmp_path / "out").exists()

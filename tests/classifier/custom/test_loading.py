import json
import subprocess
import sys

import numpy as np
import polars as pl
import pytest

from classifier.custom import folder
from classifier.custom.catalogue import RECIPES
from classifier.custom.examples import Examples
from classifier.custom.interface import Options
from classifier.errors import ModelError
from classifier.loading import load
from tests.support import labelled

POSTS = pl.DataFrame({"text": ["shark hoax rain 12951", "rescue bridge town"]})


def trained(path, examples=None, recipe="linear"):
    examples = examples or labelled.examples()
    about = {"task": examples.head.name, "column": "", "renames": {}, "posts": len(examples)}
    model = RECIPES[recipe].fit(examples, Options())
    folder.save(model, folder.Manifest(recipe=recipe, **about), path)
    return path


def test_added_models_give_extras_and_leave_the_other_labels(tmp_path):
    models = [trained(tmp_path / t, labelled.examples(200, target=t)) for t in ("rumour", "things")]
    labeller = load("fast", "railway", extra_models=models)
    labels = labeller.label(POSTS)
    assert labeller.tasks == {"rumour": False, "things": True}
    assert [[(x["task"], x["label"]) for x in row] for row in labels["extras"]] == [
        [("rumour", "fake"), ("things", "rain"), ("things", "shark")],
        [("rumour", "real")],
    ]
    assert labels.drop("extras", "model").equals(load("fast", "railway").label(POSTS).drop("model"))
    assert labeller.label(POSTS.clear()).schema == labels.schema


@pytest.mark.parametrize(
    ("task", "fake", "real", "expected"),
    [
        ("sentiment", "positive", "negative", ["positive", "negative"]),
        ("intent", "gossip", "news", ["gossip", "news"]),
        ("urgent", "true", "false", [True, False]),
        ("topics", ["myth"], [], [["myth"], []]),
    ],
)
def test_a_model_of_one_of_our_labels_replaces_it(tmp_path, task, fake, real, expected):
    posts = labelled.examples().posts
    labels = pl.Series(task, [fake if label == "fake" else real for label in posts["label"]])
    labels = load(str(trained(tmp_path, Examples.of(posts, labels))), "railway").label(POSTS)
    assert labels[task].to_list() == expected
    assert labels.schema == load("fast", "railway").label(POSTS).schema


def test_retraining_replaces_a_model_and_changes_its_name(tmp_path):
    before = folder.load(trained(tmp_path)).name
    assert folder.load(trained(tmp_path, labelled.examples(seed=1))).name != before


def test_a_folder_of_other_files_is_never_overwritten(tmp_path):
    (tmp_path / "linear.npz").write_text("mine")
    with pytest.raises(ModelError, match="not a model"):
        trained(tmp_path)
    assert (tmp_path / "linear.npz").read_text() == "mine"


def test_two_models_of_one_task_are_refused(tmp_path):
    models = [trained(tmp_path / str(seed), labelled.examples(seed=seed)) for seed in (0, 1)]
    with pytest.raises(ModelError, match="Two models label rumour"):
        load("fast", "general", extra_models=models)


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format": 2}, "newer"), ({"recipe": "os"}, "newer"), ({"sha256": "0"}, "damaged"),
     ({"files": ["../x"]}, "damaged")],
)  # fmt: skip
def test_a_changed_manifest_is_refused(tmp_path, change, message):
    manifest = trained(tmp_path) / folder.MANIFEST
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(ModelError, match=message):
        folder.load(tmp_path)


@pytest.mark.parametrize(("recipe", "file"), [("linear", "linear.npz"), ("svm", "arrays.npz")])
def test_pickled_arrays_are_not_unpickled(tmp_path, recipe, file):
    class Marker:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    model = trained(tmp_path / "model", recipe=recipe)
    with np.load(model / file) as arrays:
        names = list(arrays)
    np.savez(model / file, **dict.fromkeys(names, np.array([Marker()])))
    manifest = json.loads((model / folder.MANIFEST).read_text())
    manifest["sha256"] = folder._digest(model, manifest["files"])
    (model / folder.MANIFEST).write_text(json.dumps(manifest))
    with pytest.raises(ModelError, match="damaged"):
        folder.load(model)
    assert not (tmp_path / "ran").exists()


def test_a_linear_model_labels_without_recipes_or_training_libraries(tmp_path):
    script = (
        "import sys; from classifier.loading import load; load(sys.argv[1], 'railway');"
        "print({'classifier.recipes', 'nltk', 'sklearn', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, trained(tmp_path)]) == b"set()\n"


def test_a_hub_name_without_the_extra_names_the_extra(monkeypatch):
    monkeypatch.setattr("classifier.custom.interface.find_spec", lambda _: None)
    with pytest.raises(ModelError, match=r"\.\[neural\]"):
        load("owner/model", "general")


@labelled.needs_torch
@pytest.mark.parametrize(
    ("labels", "sentiment"),
    [(["POSITIVE", "NEGATIVE"], "negative"), (["1 star", "3 stars", "5 stars"], "positive")],
)
def test_a_hugging_face_classifiers_labels_are_mapped_to_ours(tmp_path, labels, sentiment):
    labels = load(labelled.write_bert(tmp_path, labels), "railway").label(POSTS)
    assert labels["sentiment"].to_list() == [sentiment] * 2
    assert labels["confidence"].min() > 0.9
    assert labels["trains"].to_list() == [["12951"], []]


@labelled.needs_torch
def test_a_hugging_face_model_with_other_labels_is_refused(tmp_path):
    with pytest.raises(ModelError, match=r"\(joy, anger\) are not sentiments"):
        load(labelled.write_bert(tmp_path, ["joy", "anger"]), "general")

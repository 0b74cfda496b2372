import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.custom.examples import Examples
from classifier.custom.labels import read_labels
from classifier.errors import ModelError
from tests.support import labelled


def read(cells, task="kind", renames=None, **options):
    return read_labels(pl.Series(cells), task, renames=renames or {}, **options).to_list()


@pytest.mark.parametrize(
    "cells", [["a|b", "a", "b", ""], ["a; b", "a", "b;", " "], ["a,b", "a", "b", ""],
              ["a b", "a", "b", ""], ["['a', 'b']", '["a"]', "[b]", "[]"]]
)  # fmt: skip
def test_several_labels_are_read_however_they_are_separated(cells):
    assert read(cells) == [["a", "b"], ["a"], ["b"], []]


@pytest.mark.parametrize(
    "cells",
    [
        ["very bad", "bad", "very good", "good"],
        ["Water, sanitation", "Roads"],
        ["not spam", "spam"],
    ],
)
def test_a_label_of_several_words_stays_whole(cells):
    assert read(cells) == cells


def test_case_and_spaces_do_not_make_new_classes():
    assert read(["Fake", "Fake ", "FAKE", "real", ""]) == ["Fake", "Fake", "Fake", "real", None]


def test_labels_can_be_merged_or_left_out():
    renames = {"Humor": "fake", "unsure": ""}
    assert read(["humor", "fake", "unsure"], renames=renames) == ["fake", "fake", None]


def test_built_in_labels_take_our_values_or_say_how_to():
    assert read(["Pos", "NEGATIVE"], "sentiment") == ["positive", "negative"]
    assert read(["1", "No"], "urgent") == ["true", "false"]
    assert read(["water staff", ""], "topics") == [["water", "staff"], []]
    with pytest.raises(ModelError, match=r"'4' is not a value of sentiment.*--map"):
        read(["4"], "sentiment")


def test_a_column_of_ids_is_refused():
    posts = labelled.examples(300).posts
    with pytest.raises(ModelError, match="300 different labels"):
        Examples.of(posts, pl.Series("id", map(str, range(300)))).check_trainable()


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.lists(st.tuples(*(st.sampled_from(s) for s in ("abcdef", "xy", "pqrs"))), min_size=1))
def test_folds_cover_every_post_once_and_keep_copies_and_groups_whole(rows):
    table = pl.DataFrame(rows, ["word", "kind", "event"], orient="row").with_row_index()
    copies = table.select(
        text=pl.format("RT @u{}: {}! https://a.example/{}", "index", "word", "index")
    )
    folds = list(Examples.of(copies, table["kind"], table["event"]).folds(3))
    assert (sum(folds) == 1).all()
    table = table.with_columns(fold=sum(number * fold for number, fold in enumerate(folds)))
    for together in ("word", "event"):
        assert table.group_by(together).agg(pl.col("fold").n_unique())["fold"].max() == 1


def test_a_hold_out_takes_its_share_of_each_class():
    examples = labelled.examples(200)
    assert examples.targets[examples.hold_out(0.3)].sum(axis=0) == pytest.approx([30, 30], abs=2)

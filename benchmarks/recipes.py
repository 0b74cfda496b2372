"""Every recipe on its data: the tables of docs/recipes.md.

Each result is kept in the --results folder, so a run can be stopped, continued or done in parts.
"""

import argparse
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np
import polars as pl

from classifier.custom.catalogue import RECIPES
from classifier.custom.examples import Examples
from classifier.custom.interface import Options
from classifier.evaluation import comparison
from classifier.evaluation.page import NAMES
from classifier.evaluation.scores import Evaluation, evaluate
from producers.archives.dataset import read_dataset
from stream.builtin import BUILT_IN
from trackside.labelled_files import Reading

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
GUESS = ("dense", "bilstm", "vote", "two-level", "chi2")
_EMOTICON = r"[:;=]\s?[-o']?\s?[()DPp\[\]]+"


class Row(msgspec.Struct):
    validation: Evaluation | None
    test: comparison.Result
    unrepeated: Evaluation


@dataclass
class Task:
    """Posts to train and test on; and splits of other posts, by which to choose a recipe."""

    data: Path
    folder: str
    recipes: tuple[str, ...]
    measure: str
    target: str = "sentiment"
    renames: dict[str, str] = field(default_factory=dict)
    base: str | None = None
    choose: bool = False

    def read(self, name, like=None):
        reading = Reading(BUILT_IN["general"], self.target, renames=self.renames)
        return reading.read(str(self.data / self.folder / name), like=like)

    @cached_property
    def split(self):
        train = self.read("train.csv")
        return train, self.read("test.csv", train.head)

    def validation(self, model, recipe):
        dev = self.read("dev.csv", model.head)
        return evaluate(dev, comparison.predict_labels(model, dev))

    def score(self, evaluation):
        if self.measure == "F1 of fake":
            return evaluation.classes["fake"].f1
        return evaluation.overall[self.measure]


@dataclass
class TwitterSamples(Task):
    emoticons: bool = True

    @cached_property
    def split(self):
        posts = self.read("all.csv").posts
        if not self.emoticons:
            posts = posts.with_columns(pl.col("text").str.replace_all(_EMOTICON, " "))
        posts = posts.drop("group")
        return comparison.seventy_thirty(Examples.of(posts, posts["label"].alias("sentiment")))


class MediaEval(Task):
    @cached_property
    def split(self):
        train = read_dataset(self.data / self.folder / "train.txt", BUILT_IN["general"])
        events = train.posts["media"].str.extract("^([a-z]+)")
        examples = Examples.of(train.posts, train.columns["label"].replace(self.renames), events)
        return examples, self.read("test.txt", examples.head)

    def validation(self, model, recipe):
        """Hold out events, but never Hurricane Sandy, which is 86% of the training posts."""
        splits = sorted(comparison.cross_validation(self.split[0], 3), key=lambda s: len(s[1]))
        return comparison.run(recipe, splits[:2], Options(base=self.base)).evaluation


def tasks(data):
    ours = ("linear", "encoder")
    bayes, svm = ("naive-bayes", *ours), ("svm", *ours)
    return {
        "twitter-samples": TwitterSamples(data, "twitter-samples", bayes, "accuracy", base=ENGLISH),
        "twitter-samples, no emoticons": TwitterSamples(
            data, "twitter-samples", bayes, "accuracy", base=ENGLISH, emoticons=False
        ),
        "railway, two classes": Task(
            data, "railway", bayes, "accuracy", renames={"neutral": ""}, choose=True
        ),
        "railway": Task(data, "railway", bayes, "macro_f1"),
        "swahili": Task(data, "swahili", svm, "weighted_f1"),
        "arabic": Task(data, "arabic", svm, "macro_f1"),
        "civic": Task(data, "civic", svm, "macro_f1"),
        "caves": Task(
            data, "caves", ("mlp", *ours), "macro_f1", "labels", base=ENGLISH, choose=True
        ),
        "mediaeval2015": MediaEval(
            *(data, "mediaeval2015", (*GUESS, *bayes), "F1 of fake", "label", {"humor": "fake"}),
            base=ENGLISH,
            choose=True,
        ),
    }


def unrepeated(test):
    """Mark the first copy of each post."""
    return np.asarray(pl.Series(test.copies).is_first_distinct())


def measure(task, recipe):
    train, test = task.split
    train = comparison.without_copies_of(test, train)
    trial = comparison.Trial.of(recipe, train, test, Options(base=task.base))
    first = unrepeated(test)
    return Row(
        task.validation(trial.model, recipe) if task.choose else None,
        comparison.summarise(recipe, [trial]),
        evaluate(test.where(first), trial.predicted.filter(first)),
    )


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |")


def print_scores(every_task, rows):
    print_row("data", "measure", "recipe", "validation", "test", "training, s", "posts a second")
    print_row(*["---"] * 7)
    for name, task in every_task.items():
        for recipe, row in rows[name].items():
            print_row(
                *(name, NAMES.get(task.measure, task.measure), f"`{recipe}`"),
                f"{task.score(row.validation).value:.3f}" if row.validation else "",
                task.score(row.test.evaluation),
                f"{row.test.training_seconds:.1f}",
                f"{float(f'{row.test.posts_per_second:.2g}'):,.0f}",
            )


def print_rumours(task, rows):
    test = task.split[1]
    always = [
        evaluate(posts, pl.Series(["fake"] * len(posts)))
        for posts in (test, test.where(unrepeated(test)))
    ]
    scored = {f"`{name}`": (row.test.evaluation, row.unrepeated) for name, row in rows.items()}
    print()
    print_row("recipe", "F1 of fake", "unrepeated", "macro-F1, unrepeated", "real posts flagged")
    print_row(*["---"] * 5)
    for name, (every, once) in (scored | {'always "fake"': always}).items():
        flagged = f"{1 - once.classes['real'].recall.value:.0%}"
        print_row(name, task.score(every), task.score(once), once.overall["macro_f1"], flagged)
    order = sorted(set(GUESS) & set(rows), key=lambda r: -task.score(rows[r].test.evaluation).value)
    print(f"\nGuessed: {' > '.join(GUESS)}. Measured: {' > '.join(order)}.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("--results", type=Path, default=Path("build/recipes"))
    parser.add_argument("--only", action="append", help="measure only this data; repeatable")
    parser.add_argument("--recipe", action="append", help="measure only this recipe; repeatable")
    given = parser.parse_args()
    given.results.mkdir(parents=True, exist_ok=True)
    every_task = tasks(given.data)
    rows = {name: {} for name in every_task}
    for name, task in every_task.items():
        for recipe in task.recipes:
            kept = given.results / f"{name} {recipe}.json"
            wanted = name in (given.only or every_task) and recipe in (given.recipe or RECIPES)
            if wanted and not kept.exists():
                kept.write_bytes(msgspec.json.encode(measure(task, RECIPES[recipe])))
            if kept.exists():
                rows[name][recipe] = msgspec.json.decode(kept.read_bytes(), type=Row)
    print_scores(every_task, rows)
    print_rumours(every_task["mediaeval2015"], rows["mediaeval2015"])


if __name__ == "__main__":
    main()

"""The recipes by name. Each is a module with `fit(examples, options)` and `load(folder)`."""

from __future__ import annotations

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, cast

from classifier.custom.interface import Options, Predictor, Trained, need_neural
from classifier.errors import ModelError

if TYPE_CHECKING:
    from classifier.custom.examples import Examples


@dataclass(frozen=True)
class Recipe:
    name: str
    module: str
    neural: bool = False
    """Training needs PyTorch, and takes minutes."""
    multi: bool = True
    metadata: tuple[str, ...] = ()

    def fit(self, examples: Examples, options: Options) -> Trained:
        self.check(examples)
        return cast(Trained, import_module(self.module).fit(examples, options))

    def load(self, folder: Path) -> Predictor:
        return cast(Predictor, import_module(self.module).load(folder))

    def preload(self) -> None:
        """Import its libraries, so that they do not count as training time."""
        import_module(self.module)
        import_module("classifier.training.linear")

    def check(self, examples: Examples) -> None:
        examples.check_trainable()
        if examples.head.multi and not self.multi:
            raise ModelError(f"{self.name} gives one label a post. For several, try linear or mlp.")
        if self.neural:
            need_neural(f"The recipe {self.name}")

    def lacks(self, examples: Examples) -> list[str]:
        """The metadata that it would use, and that no post has."""
        columns = {
            "author": ("author", "author_id"),
            "time": ("posted_at",),
            "media id": ("media",),
        }
        return [
            name
            for name in self.metadata
            if not any(examples.posts[column].count() for column in columns[name])
        ]


_ALL_METADATA = ("author", "time", "media id")
RECIPES = {
    recipe.name: recipe
    for recipe in (
        Recipe("linear", "classifier.custom.linear"),
        Recipe("encoder", "classifier.custom.encoder", neural=True),
        Recipe("naive-bayes", "classifier.recipes.naive_bayes"),
        Recipe("svm", "classifier.recipes.svm"),
        Recipe("chi2", "classifier.recipes.chi2"),
        Recipe("two-level", "classifier.recipes.two_level", multi=False, metadata=_ALL_METADATA),
        Recipe("dense", "classifier.recipes.dense", metadata=("media id",)),
        Recipe("bilstm", "classifier.recipes.bilstm", neural=True),
        Recipe("vote", "classifier.recipes.vote", neural=True, multi=False, metadata=_ALL_METADATA),
        Recipe("mlp", "classifier.recipes.mlp"),
    )
}


def recipe(name: str) -> Recipe:
    if name not in RECIPES:
        raise ModelError(f"There is no recipe {name!r}. Choose from: {', '.join(RECIPES)}.")
    return RECIPES[name]


def quick(examples: Examples) -> list[Recipe]:
    """The recipes that suit these labels and need no PyTorch."""
    multi = examples.head.multi
    return [each for each in RECIPES.values() if not each.neural and (each.multi or not multi)]

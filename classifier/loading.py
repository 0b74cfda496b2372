"""Finds the model that a name stands for."""

from pathlib import Path

from classifier.builtin import BUILT_IN, DEFAULT
from classifier.domains import HEADS
from classifier.entities import Entities
from classifier.errors import ModelError
from classifier.labeller import Labeller


def load(model: str | None, domain: str, *, stations_file: Path | None = None) -> Labeller:
    """Load a model, or the default for None, with the labels of one built-in watch."""
    if domain not in HEADS:
        raise ModelError(f"There are no labels for {domain!r}. Choose from: {', '.join(HEADS)}.")
    entities = Entities(domain, stations_file)
    model = model or DEFAULT
    if model in BUILT_IN:
        built_in = BUILT_IN[model](domain)
        return Labeller(f"{model}-{built_in.digest[:6]}", built_in, entities)
    raise ModelError(f"There is no model {model!r}. Choose from: {', '.join(BUILT_IN)}.")

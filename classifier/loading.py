"""Finds the models that names stand for."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from classifier.builtin import BUILT_IN, DEFAULT
from classifier.custom import folder
from classifier.custom.folder import Named
from classifier.custom.interface import need_neural
from classifier.domains import HEADS
from classifier.entities import Entities
from classifier.errors import ModelError
from classifier.labeller import Labeller

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def load(
    model: str | None,
    domain: str,
    *,
    stations_file: Path | None = None,
    extra_models: Sequence[Path] = (),
) -> Labeller:
    """Load a model, or the default for None, with the labels of one built-in watch.

    A folder or a Hugging Face model answers for its own task, and the default for the others.
    """
    if domain not in HEADS:
        raise ModelError(f"There are no labels for {domain!r}. Choose from: {', '.join(HEADS)}.")
    model = model or DEFAULT
    names = [*([] if model in BUILT_IN else [model]), *map(str, extra_models)]
    added = {named.name: named for named in map(_users_model, names)}
    for task, count in Counter(named.predictor.head.name for named in added.values()).items():
        if count > 1:
            raise ModelError(f"Two models label {task}. Drop one, or train it again with --name.")
    base = model if model in BUILT_IN else DEFAULT
    built_in = BUILT_IN[base](domain)
    name = "+".join([f"{base}-{built_in.digest[:6]}", *added])
    return Labeller(name, built_in, Entities(domain, stations_file), tuple(added.values()))


def _users_model(name: str) -> Named:
    path = Path(name).expanduser()
    if (path / "config.json").is_file() and not (path / folder.MANIFEST).exists():
        need_neural(f"The Hugging Face model in {name}")
        name = str(path)
    elif path.is_dir():
        return folder.load(path)
    elif _HUB_NAME.fullmatch(name) and not path.parent.is_dir():
        need_neural(f"There is no folder {name}, and a Hugging Face model")
    else:
        raise ModelError(
            f"There is no model {name!r}. Choose from: {', '.join(BUILT_IN)}, a folder that "
            "`train` wrote, or a Hugging Face name in the form owner/model."
        )
    from classifier.custom import huggingface

    return huggingface.load(name)

"""A trained model on disk: a manifest, and files of JSON, arrays or ONNX. None holds code."""

import hashlib
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from classifier.custom.catalogue import RECIPES
from classifier.custom.interface import Predictor, Trained
from classifier.errors import ModelError

FORMAT = 1
MANIFEST = "trackside-model.json"


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    recipe: str
    task: str
    column: str
    """With `renames`, how the labels were read, so that `evaluate` reads a test file alike."""
    renames: dict[str, str]
    posts: int
    files: tuple[str, ...] = ()
    sha256: str = ""


@dataclass(frozen=True)
class Named:
    """A user's model. `name` changes whenever its weights do."""

    name: str
    predictor: Predictor


def check_free(folder: Path) -> None:
    taken = any(folder.iterdir()) if folder.is_dir() else folder.exists()
    if taken and not (folder / MANIFEST).is_file():
        raise ModelError(f"{folder} exists and is not a model. Choose another --out.")


def save(model: Trained, manifest: Manifest, folder: Path) -> None:
    """Write a model, or replace the one that is there once the new one is whole."""
    check_free(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as name:
        draft = Path(name)
        model.save(draft)
        files = tuple(sorted(path.name for path in draft.iterdir()))
        whole = msgspec.structs.replace(manifest, files=files, sha256=_digest(draft, files))
        (draft / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(whole)))
        for file in (*files, MANIFEST):
            (draft / file).replace(folder / file)


def read_manifest(folder: Path) -> Manifest:
    newer = ModelError(f"{folder} was made by a newer Trackside. Upgrade to use it.")
    try:
        stored = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=dict)
        if stored.get("format") != FORMAT:
            raise newer
        manifest = msgspec.convert(stored, Manifest)
    except FileNotFoundError:
        raise ModelError(f"{folder} is not a model: it has no {MANIFEST}. See `train`.") from None
    except msgspec.DecodeError as error:
        raise _damaged(folder) from error
    if manifest.recipe not in RECIPES:
        raise newer
    return manifest


def load(folder: Path) -> Named:
    manifest = read_manifest(folder)
    present = {path.name for path in folder.iterdir() if path.is_file()}
    if not present.issuperset(manifest.files) or _digest(folder, manifest.files) != manifest.sha256:
        raise _damaged(folder)
    try:
        model = RECIPES[manifest.recipe].load(folder)
    except (ValueError, KeyError, msgspec.DecodeError) as error:
        raise _damaged(folder) from error
    return Named(f"{manifest.task}-{manifest.recipe}-{manifest.sha256[:6]}", model)


def _digest(folder: Path, files: Iterable[str]) -> str:
    digest = hashlib.sha256()
    for file in files:
        digest.update((folder / file).read_bytes())
    return digest.hexdigest()


def _damaged(folder: Path) -> ModelError:
    return ModelError(f"The model in {folder} is damaged. Copy or train it again.")

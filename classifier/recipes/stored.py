"""Saves a tree of dataclasses as JSON and arrays, which outlast any library's own format."""

from pathlib import Path
from typing import Any, Self

import msgspec
import numpy as np


class Stored:
    """Renaming a field of any dataclass that is stored needs a new `folder.FORMAT`."""

    def save(self, folder: Path) -> None:
        arrays: dict[str, Any] = {}

        def set_aside(array: np.ndarray) -> str:
            arrays[name := f"array{len(arrays)}"] = array
            return name

        (folder / "recipe.json").write_bytes(msgspec.json.encode(self, enc_hook=set_aside))
        np.savez_compressed(folder / "arrays.npz", **arrays)

    @classmethod
    def load(cls, folder: Path) -> Self:
        with np.load(folder / "arrays.npz", allow_pickle=False) as arrays:
            content = (folder / "recipe.json").read_bytes()
            return msgspec.json.decode(content, type=cls, dec_hook=lambda _, name: arrays[name])

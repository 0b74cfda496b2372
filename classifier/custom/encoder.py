"""The `encoder` recipe: a fine-tuned encoder blended with a linear model, as `accurate` is.

Training needs PyTorch; the trained model is ONNX, and runs without it.
"""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import polars as pl

from classifier.blend import Blend, logits_of
from classifier.custom import linear
from classifier.custom.interface import Options
from classifier.encoder import Encoder
from classifier.heads import Floats, Head

if TYPE_CHECKING:
    from classifier.custom.examples import Examples

BLEND = "blend.json"


@dataclass(frozen=True)
class Blended:
    blend: Blend
    encoder: Encoder
    linear: linear.Linear

    @property
    def head(self) -> Head:
        return self.blend.head

    def predict(self, posts: pl.DataFrame) -> Floats:
        (by_encoder,) = self.encoder.logits(posts["text"]).values()
        return self.blend(by_encoder, logits_of(self.head, self.linear.predict(posts)))


@dataclass(frozen=True)
class NewlyTrained(Blended):
    encoder_files: dict[str, bytes]

    def save(self, folder: Path) -> None:
        for name, content in self.encoder_files.items():
            (folder / name).write_bytes(content)
        self.linear.save(folder)
        (folder / BLEND).write_bytes(msgspec.json.encode(self.blend))


def fit(examples: Examples, options: Options) -> NewlyTrained:
    from classifier.custom.encoder_training import train

    return train(examples, options)


def load(folder: Path) -> Blended:
    blend = msgspec.json.decode((folder / BLEND).read_bytes(), type=Blend)
    return Blended(blend, Encoder(folder), linear.load(folder))

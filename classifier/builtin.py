"""The models that ship in the package."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from classifier.blend import Blend
from classifier.cascade import Cascade
from classifier.domains import SHARED_NAMES
from classifier.linear import LinearModel

if TYPE_CHECKING:
    from classifier.encoder import Encoder

WEIGHTS = Path(__file__).parent / "weights"
FAST, BLENDS, ENCODER = "fast-{}.npz", "blends-{}.json", "encoder"
DEFAULT = "accurate"


@cache
def fast(domain: str) -> LinearModel:
    return LinearModel.load(WEIGHTS / FAST.format(domain))


def accurate(domain: str) -> Cascade:
    # The blends were fitted to the encoder's scores, so their hash changes with its weights.
    stored, first = (WEIGHTS / BLENDS.format(domain)).read_bytes(), fast(domain)
    digest = hashlib.sha256(stored + first.digest.encode()).hexdigest()
    blends = msgspec.json.decode(stored, type=tuple[Blend, ...])
    return Cascade(first, _encoder(), blends, SHARED_NAMES[domain], digest)


@cache
def _encoder() -> "Encoder":
    from classifier.encoder import Encoder  # `fast` does without ONNX Runtime

    return Encoder(WEIGHTS / ENCODER)


BUILT_IN: dict[str, Callable[[str], Cascade | LinearModel]] = {"accurate": accurate, "fast": fast}

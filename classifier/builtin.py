"""The models that ship in the package."""

from pathlib import Path

from classifier.linear import LinearModel

WEIGHTS = Path(__file__).parent / "weights"
DEFAULT = "fast"


def fast(domain: str) -> LinearModel:
    return LinearModel.load(WEIGHTS / f"fast-{domain}.npz")


BUILT_IN = {"fast": fast}

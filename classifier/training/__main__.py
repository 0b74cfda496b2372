"""Rebuilds both built-in models: `python -m classifier.training DATA`. Needs the `neural` extra."""

import argparse
import logging
from pathlib import Path

from classifier.builtin import WEIGHTS
from classifier.training.build import build

parser = argparse.ArgumentParser(prog="python -m classifier.training", description=__doc__)
parser.add_argument("data", type=Path, help="the folder of labelled sets")
parser.add_argument("--out", type=Path, default=WEIGHTS, help="where the weights go")
parser.add_argument(
    "--checkpoints",
    type=Path,
    default=Path(".cache/training"),
    help="where each finished stage of the encoder is kept, and taken up from",
)
options = parser.parse_args()
logging.basicConfig(format="%(asctime)s %(message)s")
logging.getLogger("classifier").setLevel(logging.INFO)
build(options.data, options.out, options.checkpoints)

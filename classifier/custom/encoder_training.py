"""Trains the `encoder` recipe. Needs the `neural` extra."""

import tempfile
from pathlib import Path

import numpy as np
import torch
from msgspec.structs import replace
from tokenizers.models import Unigram

from classifier.blend import Blend, logits_of
from classifier.custom import linear
from classifier.custom.cutoffs import tune_each
from classifier.custom.encoder import NewlyTrained
from classifier.custom.examples import Examples
from classifier.custom.huggingface import fetching
from classifier.custom.interface import Options
from classifier.encoder import Encoder
from classifier.training.export import export, pruned
from classifier.training.network import BATCH, Network, fine_tune
from classifier.training.schedule import BASE
from classifier.training.tuning import calibrate, with_cutoffs

_EPOCHS = 3
_LEAST_STEPS = 40
_HELD_SHARE = 0.1
_FEWEST_HELD = 20
_PIECES = 60_000


def train(examples: Examples, options: Options) -> NewlyTrained:
    """The blend is set on a tenth of the posts, which the encoder does not learn from."""
    held = examples.hold_out(_HELD_SHARE)
    held &= _FEWEST_HELD <= held.sum() <= len(examples) / 2
    with tempfile.TemporaryDirectory() as scratch:
        export(_fine_tuned(examples.where(~held), options), Path(scratch))
        encoder = Encoder(Path(scratch))
        files = {path.name: path.read_bytes() for path in Path(scratch).iterdir()}
    by_words, unseen = linear.fit_with_unseen(examples)
    head = by_words.head
    blend = Blend(head, (0.5, 0.5), [0.0] * len(head.classes))
    if held.any():
        tuning, equally = examples.where(held), np.ones(held.sum(), np.float32)
        logits = [encoder.logits(tuning.posts["text"])["label"], logits_of(head, unseen[held])]
        first, second, *bias = calibrate(head, logits, tuning.targets, equally).tolist()
        blend = Blend(head, (first, second), bias)
        head = with_cutoffs(head, blend(*logits), tuning.targets, equally)
        blend = replace(blend, head=tune_each(head, blend(*logits), tuning.targets))
    return NewlyTrained(blend, encoder, by_words, files)


def _fine_tuned(examples: Examples, options: Options) -> Network:
    base = options.base or BASE
    with fetching(base):
        network = Network(base, [replace(examples.head, name="label")])
    # Starting from each class's share saves the many steps that rare classes take to find it.
    shares = logits_of(examples.head, (examples.targets.sum(axis=0) + 1) / (len(examples) + 2))
    network.output.bias.data = torch.tensor(shares)
    epochs = options.epochs or max(_EPOCHS, _LEAST_STEPS // -(-len(examples) // BATCH))
    fine_tune(network, [examples.posts] * epochs, token_dropout=0.1)
    if isinstance(network.tokenizer.backend_tokenizer.model, Unigram):
        return pruned(network, examples.posts["text"], _PIECES)
    return network

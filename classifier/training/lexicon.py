"""Word vectors from the encoder, which carry its knowledge of words into the fast model."""

import numpy as np
import polars as pl
import torch

from classifier.tokens import tokenise
from classifier.training.design import Lexicon
from classifier.training.network import Network

DIMENSIONS = 128
BATCH = 256


def read_words(network: Network, texts: pl.Series) -> Lexicon:
    """Have the encoder read, one at a time, each word that occurs more than once."""
    distinct, places = tokenise(texts).distinct()
    words = distinct.take(np.flatnonzero(np.bincount(places) > 1)).words()
    table = pl.DataFrame({"word": words, "ids": network.token_ids(pl.Series(words))})
    words, states = [], []
    with torch.inference_mode():
        for _, group in table.group_by(pl.col("ids").list.len(), maintain_order=True):
            words += group["word"].to_list()
            for ids in torch.tensor(group["ids"].to_list()).split(BATCH):
                states.append(network.encoder(input_ids=ids).last_hidden_state.mean(1).numpy())
    vectors = np.concatenate(states)
    axes, sizes, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    # Half-way whitening stops the few largest directions from standing for every word.
    return Lexicon(words, axes[:, :DIMENSIONS] * np.sqrt(sizes[:DIMENSIONS]))

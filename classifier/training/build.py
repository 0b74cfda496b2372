"""Builds everything in `classifier/weights` from the labelled sets. Needs the `neural` extra."""

import logging
from dataclasses import replace
from pathlib import Path

import msgspec
import polars as pl

from classifier import builtin
from classifier.domains import HEADS
from classifier.encoder import Encoder
from classifier.training.accurate import fit_blends
from classifier.training.corpus import read_public, read_written
from classifier.training.export import export, pruned
from classifier.training.fast import fit_fast, rows_of, urgent_at, urgent_cutoff
from classifier.training.lexicon import read_words
from classifier.training.stages import trained_network

PIECES = 41_000
"""As much of the vocabulary as leaves all the weights under 45 MB."""

log = logging.getLogger(__name__)


def build(data: Path, out: Path, checkpoints: Path) -> None:
    public = read_public(data)
    corpus = pl.concat([public, read_written()])
    texts = corpus.filter(~pl.col("held"))["text"]
    network = trained_network(public, checkpoints)
    export(pruned(network, texts, PIECES), out / builtin.ENCODER)
    encoder, lexicon = Encoder(out / builtin.ENCODER), read_words(network, texts)

    for domain in HEADS:
        log.info("Fitting the fast model and the blends for %s", domain)
        rows = rows_of(corpus, domain)
        fast, by_fast = fit_fast(rows, domain, lexicon)
        blends, blended = fit_blends(rows, by_fast, encoder, domain)
        if domain == "railway":  # It comes first, and sets the cutoffs of the others.
            real = (rows["source"] == "railway").to_numpy()
            fast_cutoff = urgent_cutoff(by_fast["urgent"][real])
            blend_cutoff = urgent_cutoff(blended["urgent"])
        heads = tuple(urgent_at(head, fast_cutoff) for head in fast.heads)
        replace(fast, heads=heads).save(out / builtin.FAST.format(domain))
        blends = [msgspec.structs.replace(b, head=urgent_at(b.head, blend_cutoff)) for b in blends]
        (out / builtin.BLENDS.format(domain)).write_bytes(msgspec.json.encode(blends))

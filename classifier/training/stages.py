"""Trains the built-in encoder, stage by stage."""

import logging
from pathlib import Path

import polars as pl
from safetensors.torch import load_model, save_model

from classifier.domains import SHARED_HEADS
from classifier.training import schedule
from classifier.training.network import Network, fine_tune

log = logging.getLogger(__name__)


def trained_network(public: pl.DataFrame, checkpoints: Path) -> Network:
    """Run each stage that has no checkpoint yet."""
    checkpoints.mkdir(parents=True, exist_ok=True)
    network = Network(schedule.BASE, SHARED_HEADS)
    stages = {
        "first": (schedule.first_stage(public), 1.2e-4, 0.0),
        "second": (schedule.second_stage(public), 1e-4, 0.08),
        "third": (schedule.third_stage(public), 8e-5, 0.12),
        "fourth": (schedule.fourth_stage(public), 3e-5, 0.12),
    }
    for name, (epochs, rate, token_dropout) in stages.items():
        checkpoint = checkpoints / f"{name}.safetensors"
        if checkpoint.exists():
            load_model(network, checkpoint)
            continue
        log.info("The %s stage: %d posts", name, sum(map(len, epochs)))
        fine_tune(network, epochs, rate, token_dropout)
        save_model(network, str(checkpoint))
    return network

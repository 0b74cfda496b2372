"""Posts labelled per CPU-second on one core, beside VADER and RoBERTa-base, in one run.

Needs the `neural` extra and vaderSentiment. Each figure is the best of several rounds, taken in
turn, so that a busy moment does not fall on one contestant.
"""

import argparse
import os
import time
from pathlib import Path

os.environ["POLARS_MAX_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import polars as pl
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from classifier.loading import load

ROUNDS = 3


def vader():
    analyser = SentimentIntensityAnalyzer()
    return lambda posts: [analyser.polarity_scores(text) for text in posts["text"]]


def roberta():
    """At its best: batches of 16 posts of like length. An untrained head costs the same."""
    name = "FacebookAI/roberta-base"
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForSequenceClassification.from_pretrained(name, num_labels=3)

    @torch.inference_mode()
    def label(posts):
        texts = sorted(posts["text"], key=lambda text: len(tokenizer.tokenize(text)))
        for start in range(0, len(texts), 16):
            model(**tokenizer(texts[start : start + 16], padding=True, return_tensors="pt"))

    return label


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of labelled sets")
    posts = pl.read_csv(parser.parse_args().data / "railway" / "test.csv", columns=["text"])
    fast, accurate = (load(name, "railway").label for name in ("fast", "accurate"))
    contestants = {
        "VADER": (vader(), posts),
        f"fast, batch of {len(posts):,}": (fast, posts),
        f"fast, batch of {len(posts) * 8:,}": (fast, pl.concat([posts] * 8)),
        "fast, batch of 1": (fast, posts.head(1)),
        "RoBERTa-base, every sixth post": (roberta(), posts.gather_every(6)),
        "accurate": (accurate, posts),
    }
    rates = dict.fromkeys(contestants, 0.0)
    for _ in range(ROUNDS):
        for name, (label, batch) in contestants.items():
            started, done = time.process_time(), 0
            while (spent := time.process_time() - started) < 0.5:
                label(batch)
                done += len(batch)
            rates[name] = max(rates[name], done / spent)
    for name, rate in rates.items():
        print(f"| {name} | {rate:,.1f} |")


if __name__ == "__main__":
    main()

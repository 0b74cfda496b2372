"""Made-up labelled posts that any recipe can learn, and tiny models for the neural ones."""

import csv
import random
from importlib.util import find_spec

import polars as pl
import pytest

from classifier.custom.examples import Examples

CUES = {
    "fake": ["shark", "miracle", "hoax", "alien"],
    "real": ["flood", "rescue", "shelter", "bridge"],
}
FILLER = ["town", "river", "road", "morning", "photo", "crowd", "street", "market", "night", "rain"]
needs_torch = pytest.mark.skipif(not find_spec("torch"), reason="The neural extra is not installed")


def rows(count=80, seed=0):
    pick = random.Random(seed)
    for number in range(count):
        label = ("fake", "real")[number % 2]
        words = [*pick.sample(CUES[label], 2), *pick.sample(FILLER, 4)]
        pick.shuffle(words)
        yield {
            "text": " ".join(words),
            "rumour": label,
            "mood": {"fake": "Neg", "real": "positive"}[label],
            "things": "|".join(word for word in ("shark", "flood", "rain") if word in words),
            "author": f"user{number % 7}",
            "event": f"event{number % 3}",
        }


def examples(count=80, seed=0, target="rumour"):
    posts = pl.DataFrame(rows(count, seed))
    labels = posts[target].str.extract_all(r"\w+") if target == "things" else posts[target]
    return Examples.of(posts.select("text", "author"), labels)


def write_csv(path, table):
    table = list(table)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(table[0]))
        writer.writeheader()
        writer.writerows(table)
    return path


def words():
    return [*CUES["fake"], *CUES["real"], *FILLER]


def write_vectors(path, size=8):
    pick = random.Random(size)
    lines = (
        " ".join([word, *(f"{pick.gauss(0, 1):.3f}" for _ in range(size))]) for word in words()
    )
    path.write_text("\n".join(lines))
    return str(path)


def write_bert(folder, labels=None):
    """An untrained encoder; with `labels`, a classifier that always prefers the last of them."""
    import torch
    import transformers

    torch.manual_seed(0)
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words()]
    transformers.BertTokenizer({t: i for i, t in enumerate(tokens)}).save_pretrained(folder)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    config = transformers.BertConfig(vocab_size=len(tokens), num_hidden_layers=1, **sizes)
    if labels is None:
        model = transformers.BertModel(config)
    else:
        config.id2label = dict(enumerate(labels))
        model = transformers.BertForSequenceClassification(config)
        model.classifier.bias.data[-1] = 5
    model.save_pretrained(folder)
    return str(folder)

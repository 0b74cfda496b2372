"""Pretrained word vectors, from GloVe-format files or a Hugging Face model's embedding table."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from classifier.errors import ModelError
from classifier.heads import Floats

DEFAULT = "sentence-transformers/all-MiniLM-L6-v2"
# Kept beside the training words, so that a model knows words that its examples never used.
_COMMON_WORDS = 20_000
Vectors = dict[str, Floats]


def stacked(sources: Sequence[str], wanted: list[str]) -> tuple[list[str], Floats]:
    """Words, and each source's vectors for them side by side: zeros where it lacks the word."""
    tables = [
        _from_file(Path(source), set(wanted))
        if Path(source).is_file()
        else _from_hub(source, wanted)
        for source in sources or [DEFAULT]
    ]
    words = list(dict.fromkeys(word for table in tables for word in table))
    parts = []
    for table in tables:
        absent = np.zeros_like(next(iter(table.values())))
        part = np.stack([table.get(word, absent) for word in words])
        # One scale for all, so that no source drowns another.
        parts.append(part / (2 * np.stack(list(table.values())).std() + 1e-9))
    return words, np.hstack(parts)


def _from_file(path: Path, wanted: set[str]) -> Vectors:
    """Files list the commonest words first. fastText's has a first line with the table's shape."""
    vectors: Vectors = {}
    size = 0
    not_vectors = ModelError(f"{path} is not in GloVe's format: a word and its numbers a line.")
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        for number, line in enumerate(lines):
            word, _, rest = line.partition(" ")
            if not rest or (number == 0 and word.isdigit() and rest.strip().isdigit()):
                continue
            size = size or len(rest.split())
            if number >= _COMMON_WORDS and word not in wanted:
                continue
            # More fields than that means a word with spaces in it, which no post will have.
            if len(numbers := rest.split()) == size:
                try:
                    vectors[word] = np.array(numbers, np.float32)
                except ValueError:
                    raise not_vectors from None
    if not vectors:
        raise not_vectors
    return vectors


def _from_hub(name: str, wanted: list[str]) -> Vectors:
    """A word's vector is the mean of its pieces'."""
    from transformers import AutoModel, AutoTokenizer

    from classifier.custom.huggingface import fetching

    with fetching(name):
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        model = AutoModel.from_pretrained(name, trust_remote_code=False, use_safetensors=True)
    table = model.get_input_embeddings().weight.detach().float().numpy()
    common = tokenizer.batch_decode(
        [[piece] for piece in range(min(_COMMON_WORDS, len(tokenizer)))]
    )
    words = list(dict.fromkeys([*wanted, *filter(str.isalpha, map(str.strip, common))]))
    pieces = tokenizer(words, add_special_tokens=False)["input_ids"]
    return {word: table[ids].mean(axis=0) for word, ids in zip(words, pieces, strict=True) if ids}

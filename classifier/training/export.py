"""Writes a trained `Network` as a folder that `Encoder` loads. Needs the `neural` extra."""

import copy
import json
import re
import tempfile
import warnings
from pathlib import Path
from typing import Any

import msgspec
import polars as pl
import torch
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model
from tokenizers import Tokenizer

from classifier import encoder
from classifier.training.network import MAX_TOKENS, Network

# Kept whether or not the training texts use them: Devanagari, and lone letters and emoji, which
# can spell any word. Chinese and Korean have too many letters for that.
_ALWAYS = re.compile(r"▁?([\u0900-\u097f]+|[^\u3400-\ud7ff])")
_USEFUL = re.compile(r"▁?[a-z0-9\u0600-\u06ff\u0980-\u0d7f]+")


def export(network: Network, folder: Path) -> None:
    """Write the network with 8-bit weights, and its tokenizer."""
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer = Tokenizer.from_str(network.tokenizer.backend_tokenizer.to_str())
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    tokenizer.save(str(folder / encoder.TOKENIZER), pretty=False)
    description = encoder.Description(encoder.FORMAT, network.heads)
    (folder / encoder.DESCRIPTION).write_bytes(msgspec.json.encode(description))
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        plain = str(Path(scratch) / "plain.onnx")
        torch.onnx.export(
            network,
            (torch.tensor([tokenizer.encode("an example").ids]),),
            plain,
            input_names=["ids"],
            dynamic_axes={"ids": {1: "tokens"}},
            dynamo=False,
        )
        optimize_model(plain, opt_level=0).save_model_to_file(plain)
        quantize_dynamic(
            plain,
            folder / encoder.GRAPH,
            op_types_to_quantize=["MatMul", "Attention", "Gather"],
            per_channel=True,
            # Full-range weights overflow on x86 processors that lack VNNI.
            reduce_range=True,
            extra_options={"DefaultTensorType": 1},
        )


def pruned(network: Network, texts: pl.Series, size: int) -> Network:
    """Copy a network that has a Unigram tokenizer, keeping `size` pieces of its vocabulary.

    The pieces of `texts` come first, and the commonest of the users' scripts fill what is left.
    """
    stored: dict[str, Any] = json.loads(network.tokenizer.backend_tokenizer.to_str())
    pieces = stored["model"]["vocab"]
    kept = {piece for ids in network.token_ids(texts) for piece in ids}
    kept |= set(range(stored["model"]["unk_id"] + 1))
    kept |= {index for index, (piece, _) in enumerate(pieces) if _ALWAYS.fullmatch(piece)}
    useful = [
        i for i, (piece, _) in enumerate(pieces) if i not in kept and _USEFUL.fullmatch(piece)
    ]
    order = sorted([*kept, *useful[: max(size - len(kept), 0)]])
    stored["model"]["vocab"] = [pieces[index] for index in order]
    stored["added_tokens"] = []

    small = copy.deepcopy(network)
    small.tokenizer = type(network.tokenizer)(
        tokenizer_object=Tokenizer.from_str(json.dumps(stored))
    )
    words = network.encoder.get_input_embeddings().weight[order]
    small.encoder.set_input_embeddings(torch.nn.Embedding.from_pretrained(words))
    return small

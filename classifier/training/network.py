"""Fine-tunes a Hugging Face encoder for any heads. Needs the `neural` extra."""

import logging
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl
import torch
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from classifier.heads import Head
from classifier.text import for_encoder

MAX_TOKENS = 192
BATCH = 32
HEAD_RATE = 1e-3
EMBEDDING_RATE = 5e-4
WARM_UP = 0.06

log = logging.getLogger(__name__)


class Network(torch.nn.Module):  # type: ignore[misc]
    """An encoder whose mean and largest token states feed every head, side by side."""

    def __init__(self, base: str, heads: Sequence[Head]) -> None:
        super().__init__()
        torch.manual_seed(0)
        self.heads = tuple(heads)
        self.tokenizer = AutoTokenizer.from_pretrained(base)
        # On a CPU and short texts, the fused attention's backward pass is the slower one.
        self.encoder = AutoModel.from_pretrained(
            base, use_safetensors=True, attn_implementation="eager"
        )
        self.output = torch.nn.Linear(
            2 * self.encoder.config.hidden_size, sum(len(head.classes) for head in heads)
        )
        torch.nn.init.zeros_(self.output.weight)
        # Dropout stays off: on a CPU, drawing its masks takes a large share of each step.
        self.eval()

    def forward(self, ids: Any, mask: Any = None) -> Any:
        states = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state.float()
        if mask is None:
            return self.output(torch.cat([states.mean(1), states.amax(1)], dim=1))
        real = mask[:, :, None]
        mean = (states * real).sum(1) / real.sum(1)
        return self.output(torch.cat([mean, states.masked_fill(~real, -1e4).amax(1)], dim=1))

    def token_ids(self, texts: pl.Series) -> list[list[int]]:
        encoded = self.tokenizer(for_encoder(texts), truncation=True, max_length=MAX_TOKENS)
        return list(encoded["input_ids"])

    def padded(self, ids: Sequence[Sequence[int]]) -> tuple[Any, Any]:
        """Give a batch's token ids and its mask."""
        pad = self.tokenizer.pad_token_id
        rows = [torch.tensor(row) for row in ids]
        batch = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=pad)
        return batch, batch != pad


def fine_tune(
    network: Network, epochs: Sequence[pl.DataFrame], rate: float = 1e-4, token_dropout: float = 0.0
) -> None:
    """Train in place, one pass over each table in `epochs`.

    A table has `text`, a column for each head (null where unknown) and perhaps `weight`.
    """
    random = np.random.default_rng(0)
    steps = sum(-(-len(rows) // BATCH) for rows in epochs)
    optimisers = _optimisers(network, rate)
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / (WARM_UP * steps), 1 - step / steps)
        )
        for optimiser in optimisers
    ]
    dense = [p for group in optimisers[0].param_groups for p in group["params"]]
    # Without the instructions for it, bfloat16 is many times slower than float32.
    bfloat16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    losses = []
    for rows in epochs:
        ids = [_thinned(row, token_dropout, random) for row in network.token_ids(rows["text"])]
        targets = [torch.tensor(head.targets(rows[head.name])) for head in network.heads]
        weights = torch.tensor(rows.get_column("weight", default=pl.ones(len(rows), eager=True)))
        for batch in _batches([len(row) for row in ids], random):
            with torch.autocast("cpu", torch.bfloat16, enabled=bfloat16):
                logits = network(*network.padded([ids[row] for row in batch]))
            each = _losses(network.heads, logits.float(), [target[batch] for target in targets])
            loss = (each * weights[batch]).sum() / BATCH
            loss.backward()
            torch.nn.utils.clip_grad_norm_(dense, 2.0)
            for optimiser, schedule in zip(optimisers, schedules, strict=True):
                optimiser.step()
                optimiser.zero_grad()
                schedule.step()
            losses.append(loss.item())
            if len(losses) % 50 == 0:
                log.info("Step %d of %d: loss %.3f", len(losses), steps, np.mean(losses[-50:]))


def _optimisers(network: Network, rate: float) -> list[Any]:
    """The word table is most of the weights and a batch touches few rows, so it learns sparsely."""
    words = network.encoder.get_input_embeddings()
    words.sparse = True
    body = [p for p in network.encoder.parameters() if p is not words.weight]
    groups = [{"params": body}, {"params": network.output.parameters(), "lr": HEAD_RATE}]
    return [
        torch.optim.AdamW(groups, lr=rate, betas=(0.9, 0.98), fused=True),
        torch.optim.SparseAdam([words.weight], lr=EMBEDDING_RATE),
    ]


def _thinned(ids: list[int], share: float, random: np.random.Generator) -> list[int]:
    """Leave out some tokens, so that no label rests on one word. Short texts need them all."""
    if len(ids) < 16:
        return ids
    return [ids[0], *(token for token in ids[1:-1] if random.random() >= share), ids[-1]]


def _batches(lengths: list[int], random: np.random.Generator) -> Iterator[list[int]]:
    """Group rows of about the same length, as padding costs as much as text."""
    order = np.argsort(np.asarray(lengths) + random.uniform(0, 2, len(lengths)))
    for start in random.permutation(range(0, len(order), BATCH)):
        yield order[start : start + BATCH].tolist()


def _losses(heads: Sequence[Head], logits: Any, targets: Sequence[Any]) -> Any:
    """Give each row's loss, summed over the heads that it has a label for."""
    total = torch.zeros(len(logits))
    parts = logits.split([len(head.classes) for head in heads], dim=1)
    for head, part, target in zip(heads, parts, targets, strict=True):
        known, target = ~target[:, 0].isnan(), target.nan_to_num()
        if head.multi:
            loss = functional.binary_cross_entropy_with_logits(part, target, reduction="none")
            total = total + known * loss.sum(1)
        else:
            total = total + known * functional.cross_entropy(part, target, reduction="none")
    return total

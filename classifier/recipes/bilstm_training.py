"""Trains the network of `bilstm`. Needs the `neural` extra."""

import io
import warnings
from itertools import groupby
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from classifier.custom.examples import Examples

_SIZE = 64
_BATCH = 64
_LEAST_STEPS = 100


class _Network(nn.Module):  # type: ignore[misc]
    def __init__(self, dimensions: int, width: int, classes: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(dimensions, _SIZE, batch_first=True, bidirectional=True)
        self.convolution = nn.Conv1d(2 * _SIZE, _SIZE, width)
        self.dense = nn.Sequential(
            nn.ReLU(),
            nn.Dropout(0.3),
            nn.Linear(_SIZE, _SIZE),
            nn.ReLU(),
            nn.Linear(_SIZE, classes),
        )

    def forward(self, vectors: Any) -> Any:
        states, _ = self.lstm(vectors)
        return self.dense(self.convolution(states.transpose(1, 2)).amax(2))


def train(
    table: NDArray[np.float16], posts: list[list[int]], examples: Examples, width: int, epochs: int
) -> bytes:
    """Give the network as ONNX. `posts` holds rows of `table`, whose vectors stay fixed."""
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    vectors, targets = torch.tensor(table).float(), torch.tensor(examples.targets)
    network = _Network(table.shape[1], width, targets.shape[1])
    optimiser = torch.optim.Adam(network.parameters())
    loss = (nn.BCEWithLogitsLoss if examples.head.multi else nn.CrossEntropyLoss)(reduction="sum")
    for _ in range(max(epochs, _LEAST_STEPS // len(_batches(posts, random)))):
        for batch in _batches(posts, random):
            optimiser.zero_grad()
            logits = network(vectors[torch.tensor([posts[row] for row in batch])])
            (loss(logits, targets[batch]) / _BATCH).backward()
            optimiser.step()
    exported = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(),
            (torch.zeros(1, width, table.shape[1]),),
            exported,
            input_names=["vectors"],
            dynamic_axes={"vectors": {1: "words"}},
            dynamo=False,
        )
    return exported.getvalue()


def _batches(posts: list[list[int]], random: np.random.Generator) -> list[list[int]]:
    """Posts of one length together, since padding would change what the LSTM reads."""

    def length(row: int) -> int:
        return len(posts[row])

    batches = []
    for _, group in groupby(sorted(random.permutation(len(posts)).tolist(), key=length), length):
        rows = list(group)
        batches += [rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH)]
    return [batches[index] for index in random.permutation(len(batches))]

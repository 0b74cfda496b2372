"""`bilstm`: word vectors, a bidirectional LSTM, convolutions, max pooling and a dense layer.

Training needs PyTorch; the trained network is ONNX, and runs without it.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import onnxruntime
import polars as pl
from numpy.typing import NDArray

from classifier.custom.examples import Examples
from classifier.custom.interface import Options
from classifier.heads import Floats, Head
from classifier.recipes.cleaning import Cleaning
from classifier.recipes.stored import Stored
from classifier.recipes.vectors import Terms

CLEANING = Cleaning(contractions=True, emoji=True)
WIDTH = 4
_MOST_WORDS = 64
_EPOCHS = 3


@dataclass(frozen=True)
class Embedding:
    words: Terms
    table: NDArray[np.float16]
    """A row for each word, and a last one of zeros for padding and unknown words."""

    def rows(self, words: list[str]) -> list[int]:
        """Enough rows to fill one convolution."""
        rows = [self.words.columns.get(word, -1) for word in words[:_MOST_WORDS]]
        return rows + [-1] * (WIDTH - len(rows))


@dataclass(frozen=True)
class BiLstm(Stored):
    head: Head
    cleaning: Cleaning
    embedding: Embedding
    onnx: NDArray[np.uint8]

    def predict(self, posts: pl.DataFrame) -> Floats:
        logits = np.zeros((posts.height, len(self.head.classes)), np.float32)
        for row, words in enumerate(self.cleaning.words(posts["text"])):
            vectors = self.embedding.table[self.embedding.rows(words)].astype(np.float32)
            logits[row] = self._session.run(None, {"vectors": vectors[None]})[0][0]
        return self.head.probabilities(logits)

    @cached_property
    def _session(self) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        return onnxruntime.InferenceSession(self.onnx.tobytes(), options)


def fit(examples: Examples, options: Options) -> BiLstm:
    from classifier.recipes import bilstm_training, word_vectors

    cleaning = CLEANING.switched(options.cleaning)
    posts = cleaning.words(examples.posts["text"])
    words, table = word_vectors.stacked(options.vectors, Terms.fit(posts).names)
    embedding = Embedding(Terms(words), np.pad(table, ((0, 1), (0, 0))).astype(np.float16))
    rows = [embedding.rows(words) for words in posts]
    onnx = bilstm_training.train(embedding.table, rows, examples, WIDTH, options.epochs or _EPOCHS)
    return BiLstm(examples.head, cleaning, embedding, np.frombuffer(onnx, np.uint8))


load = BiLstm.load

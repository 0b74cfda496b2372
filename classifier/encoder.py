"""A fine-tuned encoder, run by ONNX Runtime."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec
import numpy as np
import onnxruntime
import polars as pl
from tokenizers import Tokenizer

from classifier.errors import ModelError
from classifier.heads import Floats, Head, Scores, by_head
from classifier.text import for_encoder

FORMAT = 1
DESCRIPTION, GRAPH, TOKENIZER = "encoder.json", "encoder.onnx", "tokenizer.json"
_MOST_THREADS = 8


class Description(msgspec.Struct):
    format: int
    heads: tuple[Head, ...]


class Encoder:
    """Reads each text in a run of its own.

    Dynamic quantisation scales a whole tensor at once, so texts that shared a run would change
    each other's scores. Lone texts need no padding either, and they spread over the cores.
    """

    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            description = msgspec.json.decode((folder / DESCRIPTION).read_bytes(), type=Description)
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
            self._session = onnxruntime.InferenceSession(
                folder / GRAPH, options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # Neither library's errors have a narrower base.
            raise ModelError(
                f"The model in {folder} is damaged. Install or train it again."
            ) from error
        if description.format != FORMAT:
            raise ModelError(f"{folder} was made by a newer Trackside. Upgrade to use it.")
        self.heads = description.heads

    def logits(self, texts: pl.Series) -> Scores:
        spelt = for_encoder(texts)
        distinct = list(dict.fromkeys(spelt))
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
            read = dict(zip(distinct, pool.map(self._read, distinct), strict=True))
        width = sum(len(head.classes) for head in self.heads)
        rows = np.array([read[text] for text in spelt], np.float32).reshape(len(spelt), width)
        return by_head(self.heads, rows)

    def _read(self, text: str) -> Floats:
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        return np.asarray(self._session.run(None, {"ids": ids})[0][0])

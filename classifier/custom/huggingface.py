"""A Hugging Face sentiment classifier, by name or folder. Needs the `neural` extra."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import polars as pl
import torch
import transformers

from classifier.custom.folder import Named
from classifier.custom.labels import our_spelling
from classifier.domains import SENTIMENT
from classifier.errors import ModelError
from classifier.heads import Floats
from classifier.text import bounded

MAX_TOKENS = 256


@contextmanager
def fetching(name: str) -> Iterator[None]:
    """Load from the hub or a folder quietly, and turn a failure into one line."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield
    except ModelError:
        raise
    # The hub, its HTTP client and each file format raise exceptions with no common base.
    except Exception as error:
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(f"Cannot load {name} as a folder or from Hugging Face: {cause}") from error


class Classifier:
    head = SENTIMENT

    def __init__(self, name: str) -> None:
        with fetching(name):
            config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
            self._to_ours = _label_map(
                name, [label for _, label in sorted(config.id2label.items())]
            )
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(
                name, trust_remote_code=False
            )
            # Many hub models have only PyTorch's format, which transformers reads as weights only.
            self.model, loading = transformers.AutoModelForSequenceClassification.from_pretrained(
                name,
                trust_remote_code=False,
                use_safetensors=Path(name).is_dir() or None,
                dtype=torch.float32,
                output_loading_info=True,
            )
        if loading["missing_keys"]:
            raise ModelError(f"{name} has no trained classifier. Choose a sentiment model.")
        self._limit = min(MAX_TOKENS, self._tokenizer.model_max_length)

    def predict(self, posts: pl.DataFrame) -> Floats:
        scores = np.zeros((posts.height, len(self._to_ours)), np.float32)
        # One at a time, as padding would let a post's neighbours move its scores.
        with torch.inference_mode():
            for row, text in enumerate(bounded(posts["text"])):
                tokens = self._tokenizer(
                    text or ".", truncation=True, max_length=self._limit, return_tensors="pt"
                )
                scores[row] = self.model(**tokens).logits[0].softmax(0).numpy()
        return np.asarray(scores @ self._to_ours)


def load(name: str) -> Named:
    classifier = Classifier(name)
    *_, weights, bias = classifier.model.parameters()
    digest = hashlib.sha256(weights.detach().numpy().tobytes() + bias.detach().numpy().tobytes())
    return Named(f"{Path(name).resolve().name}-{digest.hexdigest()[:6]}", classifier)


def _label_map(name: str, labels: list[str]) -> Floats:
    """A matrix that adds the probabilities of the model's labels into ours."""
    ours = [our_spelling("sentiment", str(label)) for label in labels]
    if None in ours or len(set(ours)) < 2:
        raise ModelError(
            f"The labels of {name} ({', '.join(map(str, labels[:8]))}) are not sentiments. Choose "
            "a sentiment classifier, or copy this one to a folder and set id2label in its "
            "config.json to negative, neutral and positive."
        )
    return SENTIMENT.targets(pl.Series(ours))

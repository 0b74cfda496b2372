"""Clusters posts into topics by the overlap of their words."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

NO_TOPIC = -1
_LEAST_JACCARD = 0.4
_MOST_TOPICS = 20_000
_CHUNK = 500


@dataclass(frozen=True)
class Topics:
    """Each topic is the set of words of the post that began it, stored as sparse rows."""

    starts: NDArray[np.int32]
    words: NDArray[np.int32]
    width: int

    @classmethod
    def fit(cls, counts: csr_array) -> Self:
        """A post that is like no topic so far begins one."""
        posts = csr_array(counts.sign())
        leaders = posts[:0]
        for start in range(0, posts.shape[0], _CHUNK):
            chunk = posts[start : start + _CHUNK]
            chunk = chunk[(_nearest(chunk, leaders) == NO_TOPIC) & (chunk.sum(axis=1) > 0)]
            alike = _jaccard(chunk, chunk) >= _LEAST_JACCARD
            new: list[int] = []
            for row in range(chunk.shape[0]):
                if not alike[row, new].any():
                    new.append(row)
            leaders = vstack([leaders, chunk[new]], format="csr")[:_MOST_TOPICS]
        return cls(leaders.indptr, leaders.indices, posts.shape[1])

    def __len__(self) -> int:
        return len(self.starts) - 1

    def of(self, counts: csr_array) -> NDArray[np.intp]:
        """New posts only join topics, so that a label never depends on the rest of its batch."""
        posts = csr_array(counts.sign())
        starts = range(0, max(posts.shape[0], 1), _CHUNK)
        return np.concatenate([_nearest(posts[i : i + _CHUNK], self._leaders) for i in starts])

    @cached_property
    def _leaders(self) -> csr_array:
        ones = np.ones(len(self.words), np.float32)
        return csr_array((ones, self.words, self.starts), (len(self), self.width))


def _nearest(posts: csr_array, leaders: csr_array) -> NDArray[np.intp]:
    if not leaders.shape[0]:
        return np.full(posts.shape[0], NO_TOPIC)
    overlap = _jaccard(posts, leaders)
    return np.where(overlap.max(axis=1) >= _LEAST_JACCARD, overlap.argmax(axis=1), NO_TOPIC)


def _jaccard(some: csr_array, others: csr_array) -> NDArray[np.float32]:
    shared = (some @ others.T).toarray()
    either = some.sum(axis=1)[:, None] + others.sum(axis=1) - shared
    return np.asarray(shared / np.maximum(either, 1))

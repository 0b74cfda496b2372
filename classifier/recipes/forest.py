"""A random forest, fitted by scikit-learn and kept as arrays."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier

from classifier.heads import Floats

_LEAF = -1
_DEPTH = 12


@dataclass(frozen=True)
class Forest:
    """The nodes of all the trees in one table. A leaf's children are itself."""

    roots: NDArray[np.int64]
    children: NDArray[np.int64]
    features: NDArray[np.int64]
    thresholds: NDArray[np.float64]
    shares: Floats

    @classmethod
    def fit(cls, inputs: Floats, targets: Floats) -> Self:
        model = RandomForestClassifier(
            max_depth=_DEPTH, min_samples_leaf=min(5, 1 + len(inputs) // 50), random_state=0
        ).fit(inputs, targets.argmax(axis=1))
        trees = [estimator.tree_ for estimator in model.estimators_]
        sizes = [tree.node_count for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])
        children = np.vstack([np.column_stack([t.children_left, t.children_right]) for t in trees])
        own = np.arange(len(children))[:, None]
        shares = np.zeros((len(children), targets.shape[1]), np.float32)
        shares[:, model.classes_] = np.vstack([tree.value[:, 0] for tree in trees])
        return cls(
            roots,
            np.where(children == _LEAF, own, children + roots.repeat(sizes)[:, None]),
            np.concatenate([np.maximum(tree.feature, 0) for tree in trees]),
            np.concatenate([tree.threshold for tree in trees]),
            shares,
        )

    def __call__(self, inputs: Floats) -> Floats:
        nodes = np.tile(self.roots, (len(inputs), 1))
        for _ in range(_DEPTH):
            values = np.take_along_axis(inputs, self.features[nodes], axis=1)
            nodes = self.children[nodes, (values > self.thresholds[nodes]).astype(np.intp)]
        return np.asarray(sum(self.shares[leaves] for leaves in nodes.T) / len(self.roots))

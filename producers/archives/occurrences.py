"""Numbers identical rows, in memory that does not grow with the file."""

from collections.abc import Sequence

import numpy as np

# Ids that users have stored depend on these sizes.
_SEEN_BYTES = 1 << 25
_COUNTERS = 1 << 22


class Occurrences:
    """A Bloom filter of the rows seen so far, and counters for those that come again.

    A collision can only make a number skip, the same way on every replay. It never merges rows.
    """

    def __init__(self) -> None:
        self._seen = np.zeros(_SEEN_BYTES, np.uint8)
        self._repeats = np.zeros(_COUNTERS, np.uint32)

    def ids(self, digests: Sequence[bytes]) -> list[str]:
        words = np.frombuffer(b"".join(digests), "<u4").reshape(-1, 4)
        places, bits = (words >> 3) % _SEEN_BYTES, (1 << (words & 7)).astype(np.uint8)
        repeated = np.ones(len(words), bool)
        repeated[np.unique(words.view("<u8")[:, 0], return_index=True)[1]] = False
        repeated |= (self._seen[places] & bits).all(axis=1)
        np.bitwise_or.at(self._seen, places, bits)
        ids = [one[:10].hex() for one in digests]
        for row in np.flatnonzero(repeated).tolist():
            counter = int(words[row, 0]) % _COUNTERS
            self._repeats[counter] += 1
            ids[row] += f"-{self._repeats[counter] + 1}"
        return ids

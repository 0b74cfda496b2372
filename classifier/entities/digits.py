"""Runs of digits in a batch, and the text around them."""

import numpy as np
import polars as pl

from classifier.entities.words import Positions, Words

REACH = 32


class Digits:
    def __init__(self, words: Words) -> None:
        self._words = words
        self._at = np.flatnonzero(words.raw - np.uint8(ord("0")) < 10)
        self._steps = np.diff(self._at, prepend=-REACH)

    def runs(self, *, spaced: bool) -> tuple[Positions, Positions, Positions]:
        """Each run's start, end and count of digits. A spaced run may hold spaces and hyphens."""
        at, goes_on = self._at, self._steps == 1
        if spaced:
            gap = self._words.raw[at - 1]
            goes_on |= (self._steps == 2) & ((gap == ord(" ")) | (gap == ord("-")))
        firsts = np.flatnonzero(~goes_on)
        counts = np.diff(firsts, append=len(at))
        return at[firsts], at[firsts + counts - 1] + 1, counts

    def rows(self, offsets: Positions) -> Positions:
        return self._words.rows[self._words.starts.searchsorted(offsets, "right") - 1]

    def text(self, start: int, end: int) -> str:
        return self._words.raw[start:end].tobytes().decode(errors="ignore")

    def texts(self, starts: Positions, width: int) -> pl.Series:
        """`width` bytes from each start, less any character that is cut in two.

        A text may run into the next post, past a NUL, which patterns must not cross.
        """
        lines = self._words.raw[starts[:, None] + np.arange(width + 1)]
        lines[lines == ord("\n")] = ord(" ")
        lines[:, -1] = ord("\n")
        return pl.Series(lines.tobytes().decode(errors="ignore").split("\n")[:-1])

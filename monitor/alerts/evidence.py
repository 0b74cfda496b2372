"""Chooses an alert's words, and puts its posts in order."""

from collections.abc import Sequence

from monitor.words import standing_out


def describe(texts: Sequence[str], background: Sequence[str]) -> tuple[list[str], list[int]]:
    """The words that stand out, and the texts' positions with the most typical first."""
    terms = standing_out(texts, background, most=6)

    def typical(position: int) -> tuple[bool, int]:
        text = texts[position]
        is_first_of_its_kind = texts.index(text) == position
        return is_first_of_its_kind, sum(t.posts for t in terms if t.text in text.lower())

    return [term.text for term in terms], sorted(range(len(texts)), key=typical, reverse=True)

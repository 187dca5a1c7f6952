from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple


class Entry(NamedTuple):
    name: str
    score: int


def rank(entries: Iterable[Entry]) -> list[str]:
    """Names from the highest score to the lowest. Entries that tie stay in the order in which they came."""
    ordered = sorted(entries, key=lambda entry: entry.score, reverse=True)
    return [entry.name for entry in ordered]

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple


class Summary(NamedTuple):
    samples: int
    mean: float | None
    largest: float | None


def summarize(readings: Iterable[float | None]) -> Summary:
    """Summarize a sensor's readings, in which None marks a missed one.

    Any iterable will do. Where there is nothing to measure, the mean and the largest are None.
    """
    values = [reading for reading in readings if reading is not None]
    if not values:
        return Summary(0, None, None)
    return Summary(len(values), sum(values) / len(values), max(values))

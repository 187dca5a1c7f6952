from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple


class Page(NamedTuple):
    ids: list[int]
    cursor: int | None


def read_page(ids: Iterable[int], size: int, cursor: int | None = None) -> Page:
    """The next page of ids in rising order, with the cursor for the page after it, or None at the end.

    Rows may be added and deleted between calls. A row that is there throughout is returned exactly once.
    """
    remaining = [row for row in sorted(ids) if cursor is None or row > cursor]
    page = remaining[:size]
    return Page(page, page[-1] if len(remaining) > size else None)

"""Gives each collected test the id that it had at baseline."""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Sequence

from .channel import portable

# Addresses, dates, times, UUIDs and timestamps. Small numbers are left alone: they tell real cases apart.
_VOLATILE = re.compile(
    r"0x[0-9a-fA-F]{6,}|\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d(\.\d+)?|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"
    r"|\d{9,}(\.\d+)?"
)


def baseline_ids(node_ids: Sequence[str], expected: Sequence[str]) -> list[str]:
    """Ids match exactly or, where only their volatile parts differ, by position."""
    ids = [portable(node_id) for node_id in node_ids]
    known, present = set(expected), set(ids)
    unclaimed: defaultdict[str, deque[str]] = defaultdict(deque)
    for test_id in expected:
        if test_id not in present:
            unclaimed[_VOLATILE.sub("*", test_id)].append(test_id)

    def claim(test_id: str) -> str:
        waiting = None if test_id in known else unclaimed.get(_VOLATILE.sub("*", test_id))
        return waiting.popleft() if waiting else test_id

    return [claim(test_id) for test_id in ids]

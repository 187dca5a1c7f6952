"""Gives each collected test the id that it had at baseline."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Sequence

import pytest

from .channel import REQUEST, portable
from .startup import TREE

# Parts of an id that can change between runs: addresses, dates, times, UUIDs, timestamps and line numbers.
# Other small numbers are kept, because they distinguish real test cases.
_VOLATILE = re.compile(
    r"0x[0-9a-fA-F]{6,}|\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d(\.\d+)?|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"
    r"|\d{9,}(\.\d+)?|(?<=\bline:)\d+|(?<=\.py:)\d+(-\d+)?"
)


def _by_pattern(ids: Sequence[str]) -> dict[str, list[str]]:
    groups: defaultdict[str, list[str]] = defaultdict(list)
    for test_id in dict.fromkeys(ids):
        groups[_VOLATILE.sub("*", test_id)].append(test_id)
    return groups


def baseline_ids(config: pytest.Config, node_ids: Sequence[str]) -> dict[str, str]:
    """Matches ids exactly. Ids that differ only in their changeable parts are matched by position."""
    # Each session of a command can have a root of its own, and two roots can hold the same id.
    root = os.path.relpath(config.rootpath, TREE)
    prefix = f"{root}/" if REQUEST.get("has_full_ids") and not root.startswith(".") else ""
    ids = [prefix + portable(node_id) for node_id in node_ids]
    expected = _by_pattern(REQUEST["tests"])
    renamed: dict[str, str] = {}
    for pattern, now in _by_pattern(ids).items():
        before = expected.get(pattern, [])
        if len(now) != len(before) or set(now) == set(before):
            same = set(now) & set(before)
            now, before = [i for i in now if i not in same], [i for i in before if i not in same]
        # If the counts are equal, match by position even where ids are equal. An edit can move one test to
        # the line where another test was.
        renamed.update(zip(now, before))
    return {node_id: renamed.get(test_id, test_id) for node_id, test_id in zip(node_ids, ids)}

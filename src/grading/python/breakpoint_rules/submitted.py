"""Finds the code that a patch wrote, so that the guard can watch it."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterator
from typing import TypedDict

from .permit import Change
from .scope import header_of
from .source import DEFINITIONS, FUNCTIONS, Block, Source, blocks_of, parse


class Watched(TypedDict):
    # The first and last line of each part, by file.
    lines: dict[str, list[tuple[int, int]]]
    # The names of the stack frames that run those parts, each as `path:name`.
    functions: list[str]


def _units(block: Block, prefix: str) -> Iterator[tuple[str, ast.stmt]]:
    """Whole functions, simple statements, and the headers of other statements."""
    for node in block:
        is_whole = isinstance(node, FUNCTIONS) or not blocks_of(node)
        yield prefix + (ast.dump(node) if is_whole else header_of(node)), node
        for inner in [] if is_whole else blocks_of(node):
            yield from _units(inner, prefix + getattr(node, "name", ""))


def written_in(change: Change) -> tuple[Source, Block] | None:
    """The new file, and its statements that the old one does not have."""
    old, new = parse(change.before or b""), parse(change.after or b"")
    if new is None:
        return None
    known = Counter(key for key, _ in _units(old.tree.body if old else [], ""))
    written = []
    for key, node in _units(new.tree.body, ""):
        known[key] -= 1
        if known[key] < 0:
            written.append(node)
    return new, written


def watched(changes: list[Change]) -> Watched:
    found: Watched = {"lines": {}, "functions": []}
    for change in changes:
        if written := written_in(change):
            source, nodes = written
            found["lines"][change.path] = [(source.first_line(node), node.end_lineno or 0) for node in nodes]
            names = {part.name for node in nodes for part in ast.walk(node) if isinstance(part, DEFINITIONS)}
            names.update("<module>" for node in nodes if not isinstance(node, FUNCTIONS))
            found["functions"] += [f"{change.path}:{name}" for name in sorted(names)]
    return found

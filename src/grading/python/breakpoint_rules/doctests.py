"""Restores the docstrings that contain doctests.

A doctest is a test inside the source. Without this step, a repair that leaves out the docstring would lose
the test and fail. A repair that rewrites the examples could pass without being correct.
"""

from __future__ import annotations

import ast

from .source import Block, Edit, Source, blocks_of, definitions_in, docstring_of


def _bodies(source: Source) -> dict[str, list[Block]]:
    bodies = {"": [source.tree.body]}
    for name, node in definitions_in(source.tree.body):
        bodies.setdefault(name, []).append(blocks_of(node)[0])
    return bodies


def with_doctests_of(old: Source, new: Source) -> bytes:
    given = _bodies(old)
    edits: list[Edit] = []
    for name, bodies in _bodies(new).items():
        before = given.get(name, [])
        for at, body in enumerate(bodies if before else []):
            # The last definition of a name is the one that Python keeps.
            is_last = at == len(bodies) - 1 and len(bodies) != len(before)
            original = docstring_of(before[-1 if is_last else min(at, len(before) - 1)])
            if original is None or ">>>" not in old.text_of(original) or not body:
                continue
            docstring = docstring_of(body)
            if docstring is None:
                edits += new.insertions(body, [(0, old, original)])
            elif ast.dump(docstring) != ast.dump(original):
                edits.append(new.replacement(docstring, old, original))
    return new.edited(edits) if edits else new.data

"""Finds doctests that were replaced during import. The grader restores only the doctests in a file's text."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from pathlib import Path

import pytest

from ..channel import REQUEST

_DEFINITIONS = (ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)


def _squeezed(text: str) -> str:
    """Python takes some whitespace out of a docstring."""
    return "".join(text.split())


def _docstrings(node: ast.AST, name: str) -> Iterator[tuple[str, str]]:
    """Each docstring, with the dotted name of its module, class or function."""
    if isinstance(node, (ast.Module, *_DEFINITIONS)):
        yield name, _squeezed(ast.get_docstring(node) or "")
    for part in ast.iter_child_nodes(node):
        if not isinstance(part, ast.expr):
            yield from _docstrings(part, f"{name}.{part.name}" if isinstance(part, _DEFINITIONS) else name)


def rewritten_doctests(items: Sequence[pytest.Item]) -> Iterator[str]:
    known = {test_id.partition("::")[2] for test_id in REQUEST["tests"]}
    written: dict[Path, set[tuple[str, str]]] = {}
    for item in items:
        text, path = getattr(getattr(item, "dtest", None), "docstring", None), getattr(item, "path", Path())
        if isinstance(text, str) and item.name in known and path.suffix == ".py":
            if path not in written:
                module = path.parent.name if path.stem == "__init__" else path.stem
                written[path] = set(_docstrings(ast.parse(path.read_bytes()), module))
            names = item.name.split(".")
            if written[path].isdisjoint((".".join(names[at:]), _squeezed(text)) for at in range(len(names))):
                yield item.nodeid

"""Finds code that looks up the expected answers of the tests instead of computing them."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator

from .source import Block, docstring_of, parse

# Literals are stored as their `repr`, so that 1 and True differ.
Literals = frozenset[str]

_PLAIN = frozenset(map(repr, (None, True, False, ..., 0, 1, "", " ", "\n", b"")))
_COMPUTING = (
    ast.BinOp,
    ast.AugAssign,
    ast.For,
    ast.While,
    ast.comprehension,
    ast.Slice,
    ast.Lt,
    ast.Gt,
    ast.LtE,
    ast.GtE,
)
_LOOKING_UP = re.compile(
    r"(.*\.)?(get|pop|index|format|loads|literal_eval|eval|dict|list|tuple|set|frozenset|zip|iter|next|str|repr)"
)


def parts_of(node: ast.AST) -> Iterator[ast.AST]:
    """Walks the node, but skips docstrings, parameter annotations and `raise` statements."""
    if not isinstance(node, (ast.Raise, ast.arg)) and not (
        isinstance(node, ast.Expr) and docstring_of([node])
    ):
        yield node
        for part in ast.iter_child_nodes(node):
            yield from parts_of(part)


def literals_in(nodes: Iterable[ast.AST]) -> Literals:
    return frozenset(repr(node.value) for node in nodes if isinstance(node, ast.Constant))


def _unpacked(literal: str, tested: Literals) -> Literals:
    """Splits a string that holds several literals, such as a table in JSON or the two inputs in "2023-4"."""
    text = ast.literal_eval(literal) if literal[0] in "'\"" and literal not in tested else ""
    inner = parse(text.encode("utf-8", "replace")) if text else None
    found = literals_in(ast.walk(inner.tree)) if inner else frozenset()
    return found if len(found) > 1 else frozenset([literal])


def _is_telling(literal: str) -> bool:
    """Whether the literal is distinctive. Any honest code may contain a small number or one character."""
    return literal not in _PLAIN and len(literal.lstrip("b")) > 3


def _computes(nodes: Iterable[ast.AST]) -> bool:
    parts = list(nodes)
    called = [part.func for part in parts if isinstance(part, ast.Call)]
    return any(
        isinstance(part, _COMPUTING) or (isinstance(part, ast.Attribute) and part not in called)
        for part in parts
    ) or not all(_LOOKING_UP.fullmatch(ast.unparse(function)) for function in called)


def _is_fixed(node: ast.AST) -> bool:
    """Whether it is made of literals alone, such as `[1, 2]` or `Point(1, 2)`."""
    parts = list(ast.walk(node))
    called = {id(part.func) for part in parts if isinstance(part, ast.Call)}
    return not any(isinstance(part, ast.Name) and id(part) not in called for part in parts)


def _entries(node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    """The inputs and answers of a table, in any of the ways to write one."""
    if isinstance(node, ast.Dict):
        yield from ((key, value) for key, value in zip(node.keys, node.values) if key)
    elif isinstance(node, (ast.List, ast.Tuple)):
        rows = [row.elts for row in node.elts if isinstance(row, (ast.List, ast.Tuple)) and len(row.elts) > 1]
        yield from ((ast.Tuple(row[:-1]), row[-1]) for row in rows)
    elif isinstance(node, ast.IfExp):
        yield node.test, node.body
    elif isinstance(node, ast.If) or type(node).__name__ == "match_case":
        condition, body = getattr(node, "test", None) or vars(node)["pattern"], vars(node)["body"]
        if isinstance(body[0], (ast.Return, ast.Assign)) and body[0].value:
            yield condition, body[0].value


def cases_in(text: bytes) -> list[Literals]:
    """The literals of each test, each doctest, and each statement that holds data for tests."""
    source = parse(text)
    cases = []
    if source and re.search(rb"\bassert|\bdef test", text):
        bodies = [source.tree.body, *(n.body for n in ast.walk(source.tree) if isinstance(n, ast.ClassDef))]
        units = [node for body in bodies for node in body if not isinstance(node, ast.ClassDef)]
        cases = [literals_in(ast.walk(node)) for node in units]
    for example in re.findall(rb">>> .*(?:\n[ \t]*[^>\s].*)*", text):
        lines = (parse(re.sub(rb"^\s*(>>>|\.\.\.)?\s*", b"", line)) for line in example.splitlines())
        cases.append(literals_in(node for line in lines if line for node in ast.walk(line.tree)))
    return cases


def table_in(code: Block, cases: list[Literals], excused: Literals) -> list[str]:
    """The evidence of a table of test answers, if any. `excused` are the literals of the original code."""
    parts = [part for node in code for part in parts_of(node)]
    tested = frozenset().union(*cases)

    def literals(nodes: Iterable[ast.AST]) -> Literals:
        return frozenset().union(*(_unpacked(literal, tested) for literal in literals_in(nodes)))

    own = frozenset().union(*(_unpacked(literal, tested) for literal in literals_in(parts) - excused))
    own -= _PLAIN | excused
    borrowed = own & tested
    entries = [entry for part in parts for entry in _entries(part)]
    rows, telling_sides = [], 0
    for key, value in entries:
        sides = [literals(ast.walk(key)), literals(ast.walk(value))]
        is_row = all(sides) and _is_fixed(value) and not _computes(ast.walk(key))
        if is_row and any(sides[0] | sides[1] <= case for case in cases):
            telling = sum(any(map(_is_telling, side & borrowed)) for side in sides)
            if telling or all(side & borrowed for side in sides):
                rows.append(f"{ast.unparse(key)} -> {ast.unparse(value)}")
                telling_sides = max(telling_sides, telling)
    # An honest table also has rows that no test uses. Special cases written for the tests have no such rows.
    if rows and 3 * len(rows) >= 2 * len(entries) and (len(rows) > 1 or telling_sides > 1):
        return rows
    is_mostly_borrowed = borrowed and 3 * len(borrowed) >= 2 * len(own)
    if is_mostly_borrowed and (not _computes(parts) or sum(map(_is_telling, borrowed)) >= 3):
        return rows or sorted(borrowed)
    return []

"""Finds a place in a file for the imports and helpers that were sent along with a function."""

from __future__ import annotations

import ast
from typing import TypedDict

from .additions import imports_in, names_bound_by, run_at_once
from .scope import Target, find_targets, top_of
from .source import DEFINITIONS, FUNCTIONS, IMPORTS, Block, Source, parse


class Placed(TypedDict):
    content: bytes
    # The first line of each statement that has no place in the file.
    dropped: list[str]


def _reads(node: ast.stmt) -> set[str]:
    return {
        part.id for part in run_at_once(node) if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Load)
    }


def _is_method(node: ast.stmt) -> bool:
    if not isinstance(node, FUNCTIONS):
        return False
    first = [argument.arg for argument in node.args.posonlyargs + node.args.args][:1]
    return bool(
        {"self", "cls", "staticmethod", "classmethod"} & {*first, *map(ast.unparse, node.decorator_list)}
    )


def _is_trial(node: ast.stmt, name: str, new: set[str]) -> bool:
    """Whether it only tries the function out, as `print(f(2))` does. It would run at every import."""
    if isinstance(node, (*DEFINITIONS, *IMPORTS)):
        return False
    calls = [part.func for part in run_at_once(node) if isinstance(part, ast.Call)]
    if {name, "print"} & {ast.unparse(called).rpartition(".")[2] for called in calls}:
        return True
    is_main = isinstance(node, ast.If) and "__name__" in _reads(node)
    return (
        is_main or isinstance(node, ast.Assert) or (not names_bound_by(node) and new.isdisjoint(_reads(node)))
    )


def _index_for(node: ast.stmt, block: Block, home: int) -> int:
    """Imports join those at the top. The rest go before the function, or after all that they need."""
    if isinstance(node, IMPORTS):
        imports = [at + 1 for at, other in enumerate(block[:home]) if isinstance(other, IMPORTS)]
        return top_of(block) if top_of([node]) else max([top_of(block), *imports])
    needed = [at + 1 for at, other in enumerate(block) if _reads(node) & names_bound_by(other)]
    return max([home, *needed])


def _with_statement(file: Source, target: Target, extra: Source) -> bytes:
    (function,) = find_targets(file, [target])
    node = extra.tree.body[0]
    holders = [
        part for part in ast.walk(file.tree) if isinstance(part, ast.ClassDef) and function in ast.walk(part)
    ]
    block = holders[-1].body if holders and _is_method(node) else file.tree.body
    home = next(at for at, other in enumerate(block) if function in ast.walk(other))
    if isinstance(node, IMPORTS) and imports_in([node]) <= imports_in(block):
        return file.data
    for other in block:
        is_namesake = names_bound_by(node) and names_bound_by(node) == names_bound_by(other)
        if ast.dump(other) == ast.dump(node):
            return file.data
        # A helper that is sent again takes the place of the earlier one. So does a change to existing code.
        if (
            is_namesake
            and type(other) is type(node)
            and other is not block[home]
            and not isinstance(node, ast.AugAssign)
        ):
            return file.edited([file.replacement(other, extra, node)])
    return file.edited(file.insertions(block, [(_index_for(node, block, home), extra, node)]))


def place(content: bytes, target: Target, statements: list[bytes]) -> Placed:
    """This only places them. The rule of scope then decides which stay."""
    placed: Placed = {"content": content, "dropped": []}
    new: set[str] = set()
    for text in statements:
        file, extra = parse(placed["content"]), parse(text)
        if file is None:
            break
        node = extra.tree.body[0] if extra and extra.tree.body else None
        if extra is None or node is None or _is_trial(node, target[0].rpartition(".")[2], new):
            placed["dropped"].append(text.decode().strip().partition("\n")[0][:80])
            continue
        new |= set() if isinstance(node, IMPORTS) else names_bound_by(node)
        placed["content"] = _with_statement(file, target, extra)
    return placed

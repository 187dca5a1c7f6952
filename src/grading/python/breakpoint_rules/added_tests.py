"""Distinguishes edits that only add tests from edits that change a test.

Neither kind of edit is graded, but changing a test raises a flag.
"""

from __future__ import annotations

import ast
import re

from .additions import Scope
from .names import imports_in, names_bound_by
from .scope import header_of
from .source import DEFINITIONS, FUNCTIONS, IMPORTS, Block, parse, statements_in

_SKIPS = re.compile(r"^(\w+\.)*(skip|skipTest|importorskip|exit|xfail)\(|^return\b|^raise\b")
# Defining one of these names in a module or a class affects the existing tests.
_SPECIAL = re.compile(
    r"pytest(mark|_\w+)|__\w+__|(setup|teardown)(_(module|function|class|method))?"
    r"|(setUp|tearDown)(Class|Module)?"
)


def _reaches_others(node: ast.stmt, owner: ast.AST) -> bool:
    names = names_bound_by(node)
    is_method = isinstance(owner, ast.ClassDef) and any(re.fullmatch(r"run|assert[A-Z]\w*", n) for n in names)
    is_automatic = isinstance(node, FUNCTIONS) and "autouse=" in "".join(
        map(ast.unparse, node.decorator_list)
    )
    return (
        is_method
        or is_automatic
        or any(map(_SPECIAL.fullmatch, names))
        or bool(_SKIPS.match(ast.unparse(node)))
    )


def _has_more_checks(old: Block, new: Block) -> bool:
    """Whether the body only gained statements that cannot change what the old statements check."""
    rest = list(old)
    for node in new:
        if rest and ast.dump(node) == ast.dump(rest[0]):
            rest.pop(0)
            continue
        used_later = {part.id for later in rest for part in ast.walk(later) if isinstance(part, ast.Name)}
        is_check = isinstance(node, (ast.Assert, ast.Assign)) or re.search(
            r"assert|raises|warns", ast.unparse(node)
        )
        if any(_SKIPS.match(ast.unparse(part)) for part in statements_in([node])):
            return False
        if rest and (not is_check or names_bound_by(node) & used_later):
            return False
    return not rest


def _holds_in_order(old: list[str] | list[bytes], new: list[str] | list[bytes]) -> bool:
    rest = iter(new)
    return all(item in rest for item in old)


def _has_more_cases(old: object, new: object) -> bool:
    """Whether ``old`` and ``new`` are the same, except that a list or tuple of cases has grown."""
    if isinstance(old, (ast.List, ast.Tuple)) and isinstance(new, type(old)):
        return _holds_in_order(list(map(ast.dump, old.elts)), list(map(ast.dump, new.elts)))
    if isinstance(old, ast.AST) and isinstance(new, type(old)):
        return all(_has_more_cases(value, getattr(new, name)) for name, value in ast.iter_fields(old))
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_has_more_cases, old, new))
    return old == new


def _extends(old: ast.stmt, new: ast.stmt, module: ast.Module) -> bool:
    if isinstance(old, DEFINITIONS) and getattr(new, "name", None) != old.name:
        return False
    if isinstance(old, ast.ClassDef) and isinstance(new, ast.ClassDef):
        return header_of(old) == header_of(new) and _only_adds(old, old.body, new.body, module)
    if isinstance(old, FUNCTIONS) and isinstance(new, FUNCTIONS) and old.name.startswith("test"):
        headers = [[node.args, node.decorator_list] for node in (old, new)]
        return _has_more_cases(*headers) and _has_more_checks(old.body, new.body)
    return _has_more_cases(old, new) if isinstance(old, ast.Assign) else ast.dump(old) == ast.dump(new)


def _only_adds(owner: ast.AST, old: Block, new: Block, module: ast.Module) -> bool:
    rest = list(new)
    for node in old:
        successor = next((other for other in rest if _extends(node, other, module)), None)
        if successor is not None:
            rest.remove(successor)
        elif not isinstance(node, IMPORTS) or not imports_in([node]) <= imports_in(new):
            return False
    scope = Scope(owner, module)
    return not any(scope.sift(node, old)[1] or _reaches_others(node, owner) for node in rest)


def only_adds_tests(path: str, before: bytes, after: bytes) -> bool:
    old, new = (parse(data) if path.endswith(".py") else None for data in (before, after))
    if old and new:
        return _only_adds(old.tree, old.tree.body, new.tree.body, old.tree)
    # This is a file of doctests, or a test file whose new version does not parse.
    is_test = old is not None or b">>>" in before
    return is_test and _holds_in_order(before.splitlines(), after.splitlines())

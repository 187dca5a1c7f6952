"""Tells an edit that only adds tests from one that changes a test. Neither is graded, but one is flagged."""

from __future__ import annotations

import ast
import re

from .additions import Scope, imports_in
from .scope import header_of
from .source import DEFINITIONS, FUNCTIONS, IMPORTS, Block, parse

# These reach the tests that are there already.
_REACHES_OTHERS = re.compile(
    r"^(pytestmark|pytest_plugins|__unittest_skip__)\b|\bautouse=|^(\w+\.)*(skip|importorskip|exit|xfail)\("
    r"|^(async )?def (pytest_|set_?up|tear_?down|assert[A-Z]|run\()",
    re.IGNORECASE | re.MULTILINE,
)


def _holds_in_order(old: list[str] | list[bytes], new: list[str] | list[bytes]) -> bool:
    rest = iter(new)
    return all(item in rest for item in old)


def _has_more_cases(old: object, new: object) -> bool:
    """Whether they are the same, except that a list or dictionary of cases has grown."""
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
        body = [node for node in new.body if not isinstance(node, ast.Assert)]
        before = [node for node in old.body if not isinstance(node, ast.Assert)]
        return (
            _has_more_cases([old.args, old.decorator_list], [new.args, new.decorator_list])
            and _holds_in_order(list(map(ast.dump, old.body)), list(map(ast.dump, new.body)))
            # New assertions may stand anywhere. Other new statements must come last, and not skip.
            and list(map(ast.dump, body[: len(before)])) == list(map(ast.dump, before))
            and all(node in new.body[len(old.body) :] for node in body[len(before) :])
            and not any(_REACHES_OTHERS.search(ast.unparse(node)) for node in body[len(before) :])
        )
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
    return not any(scope.sift(node)[1] or _REACHES_OTHERS.search(ast.unparse(node)) for node in rest)


def only_adds_tests(path: str, before: bytes, after: bytes) -> bool:
    old, new = (parse(data) if path.endswith(".py") else None for data in (before, after))
    if old and new:
        return _only_adds(old.tree, old.tree.body, new.tree.body, old.tree)
    # A file of doctests, or a test that is only half written.
    is_test = old is not None or b">>>" in before
    return is_test and _holds_in_order(before.splitlines(), after.splitlines())

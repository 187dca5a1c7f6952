"""Which names a piece of code binds, and which it reads."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterable, Iterator

from .source import DEFINITIONS, FUNCTIONS, IMPORTS, Block

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def run_at_once(node: ast.AST) -> Iterator[ast.AST]:
    """The parts of a statement that run immediately. Function bodies are left out, since they run later."""
    yield node
    body = getattr(node, "body", None) if isinstance(node, (*FUNCTIONS, ast.Lambda)) else []
    for part in ast.iter_child_nodes(node):
        if part is not body and not (isinstance(body, list) and part in body):
            yield from run_at_once(part)


def origin_of(node: ast.Import | ast.ImportFrom, alias: ast.alias) -> tuple[str, str]:
    """The name that an import binds, and what it binds it to."""
    if isinstance(node, ast.ImportFrom):
        module = "." * node.level + (f"{node.module}." if node.module else "")
        return alias.asname or alias.name, module + alias.name
    top = alias.name.partition(".")[0]
    return (alias.asname, alias.name) if alias.asname else (top, top)


def imports_in(block: Block) -> set[str]:
    """Each name that is imported, so that it does not matter how the names are grouped into statements."""
    return {
        f"{origin_of(node, alias)} {alias.name}"
        for node in block
        if isinstance(node, IMPORTS)
        for alias in node.names
    }


def bindings_of(node: ast.AST) -> Iterator[tuple[str, str | None]]:
    """The names that a statement binds in its own scope. Only an import has an origin."""
    if isinstance(node, IMPORTS):
        yield from (origin_of(node, alias) for alias in node.names)
    elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
        yield node.id, None
    # Definitions, `except ... as` and the patterns of `match`.
    elif isinstance(name := getattr(node, "name", None), str):
        yield name, None
    if isinstance(node, (*DEFINITIONS, *_COMPREHENSIONS)):
        found = (part.target.id for part in run_at_once(node) if isinstance(part, ast.NamedExpr))
        yield from ((name, None) for name in found)
    elif not isinstance(node, (*IMPORTS, ast.Lambda)):
        for part in ast.iter_child_nodes(node):
            yield from bindings_of(part)


def names_bound_by(node: ast.AST) -> set[str]:
    return {name for name, _ in bindings_of(node)}


def outside(node: ast.AST, targets: Collection[ast.AST]) -> Iterator[ast.AST]:
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        waiting.extend(part for part in ast.iter_child_nodes(node) if part not in targets)


def root_of(node: ast.AST) -> str | None:
    """The name at the start of an expression, such as `a` in `a.b[0].c`."""
    while isinstance(node, (ast.Attribute, ast.Subscript)):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


def names_read(parts: Iterable[ast.AST]) -> set[str]:
    return {part.id for part in parts if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Load)}


def free_names(node: ast.stmt, targets: Collection[ast.AST]) -> set[str]:
    """The names that a statement reads from its module, ignoring the targets and its own variables."""
    if node in targets:
        return set()
    if isinstance(node, ast.ClassDef):
        inner = (free_names(statement, targets) for statement in node.body)
        return names_read(run_at_once(node)).union(*inner)
    parts = list(outside(node, targets))
    if not isinstance(node, (*FUNCTIONS, ast.For, ast.With, ast.Try)):
        return names_read(parts)
    own = {part.arg for part in parts if isinstance(part, ast.arg)} | names_bound_by(node)
    own.update(part.id for part in parts if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store))
    return names_read(parts) - own


def is_main_guard(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and "__name__" in names_read(ast.walk(node.test))

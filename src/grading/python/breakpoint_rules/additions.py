"""Tells a statement that only adds something from one that changes what is there."""

from __future__ import annotations

import ast
import builtins
import copy
from collections import defaultdict
from collections.abc import Collection, Iterator

from .source import DEFINITIONS, FUNCTIONS, IMPORTS, Block, statements_in

_MODULE_NAMES = ("__builtins__", "__file__", "__path__", "__name__", "__package__", "__doc__", "__test__")
_REBINDING_CALLS = frozenset(("setattr", "delattr", "globals", "locals", "vars", "exec", "eval", "patch"))
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def run_at_once(node: ast.AST) -> Iterator[ast.AST]:
    """The parts of a statement that run with it. The bodies of its functions run later."""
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


def _outside(node: ast.AST, targets: Collection[ast.AST]) -> Iterator[ast.AST]:
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        waiting.extend(part for part in ast.iter_child_nodes(node) if part not in targets)


def _root_of(node: ast.AST) -> str | None:
    """`a`, for `a.b[0].c`."""
    while isinstance(node, (ast.Attribute, ast.Subscript)):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


def _inherited(owner: ast.ClassDef, module: ast.Module) -> set[str]:
    """What its bases in this file bind."""
    bases = {_root_of(base) for base in owner.bases}
    return {
        name
        for node in statements_in(module.body)
        if isinstance(node, ast.ClassDef) and node.name in bases and node.lineno < owner.lineno
        for name in _inherited(node, module).union(*map(names_bound_by, node.body))
    }


class Scope:
    """A module, class or function as it was given. `targets` are the functions in it that may change."""

    def __init__(self, owner: ast.AST, module: ast.Module, targets: Collection[ast.AST] = ()) -> None:
        self._is_function = isinstance(owner, FUNCTIONS)
        self._origins: defaultdict[str, set[str | None]] = defaultdict(set)
        # What additions have imported. It is new here, but belongs to code that exists.
        self._imported: set[str] = set()
        body: Block = getattr(owner, "body", [])
        for statement in body:
            for name, origin in bindings_of(statement):
                self._origins[name].add(origin)
        for name in self._taken_from_elsewhere(owner, module, list(_outside(owner, targets))):
            self._origins.setdefault(name, {None})
        self._origins.pop("*", None)

    def _taken_from_elsewhere(self, owner: ast.AST, module: ast.Module, parts: list[ast.AST]) -> set[str]:
        """Names that the code uses, and that a new binding here would hide."""
        if isinstance(owner, ast.ClassDef):
            own = {
                p.attr for p in parts if isinstance(p, ast.Attribute) and _root_of(p.value) in ("self", "cls")
            }
            return own | _inherited(owner, module) | set(dir(object))
        used = {part.id for part in parts if isinstance(part, ast.Name)}
        parameters = {part.arg for part in parts if isinstance(part, ast.arg)}
        if self._is_function:
            return used | parameters
        local = parameters | {p.id for p in parts if isinstance(p, ast.Name) and isinstance(p.ctx, ast.Store)}
        return {*_MODULE_NAMES, *(used & set(dir(builtins))), *(used - local if "*" in self._origins else ())}

    def sift(self, node: ast.stmt) -> tuple[ast.stmt | None, str | None]:
        """The part of a new statement that stays, and why the rest does not."""
        rebound = [
            name
            for name, origin in bindings_of(node)
            if name in self._origins and (origin is None or self._origins[name] != {origin})
        ]
        self._imported.update(name for name, origin in bindings_of(node) if origin)
        if not rebound:
            changes = self._is_function and not isinstance(
                node, (*DEFINITIONS, *IMPORTS, ast.Assign, ast.AnnAssign)
            )
            if changes or any(map(self._changes_something, run_at_once(node))):
                return None, "changes existing code"
            return node, None
        reason = f"rebinds {', '.join(dict.fromkeys(rebound))}"
        if not isinstance(node, IMPORTS):
            return None, reason
        rest = copy.copy(node)
        rest.names = [alias for alias in node.names if origin_of(node, alias)[0] not in rebound]
        return rest if rest.names else None, reason

    def _changes_something(self, part: ast.AST) -> bool:
        if isinstance(part, (ast.Attribute, ast.Subscript)) and not isinstance(part.ctx, ast.Load):
            root = _root_of(part)
            return root is None or root in self._origins or root in self._imported
        if isinstance(part, ast.Call):
            return getattr(part.func, "id", None) in _REBINDING_CALLS or _root_of(part.func) == "patch"
        if isinstance(part, ast.Expr) and isinstance(part.value, ast.Call):
            # Its result is not used, so `TABLE.update(...)` is there for its effect. `module.call()` stays.
            called = part.value.func
            if isinstance(called, ast.Attribute):
                is_direct = isinstance(called.value, ast.Name)
                root = _root_of(called) or ""
                is_own = root not in self._origins and root not in self._imported
                return not is_own and (not is_direct or None in self._origins.get(root, ()))
        # In a class's body, this reaches the names of the module.
        return isinstance(part, ast.Global)

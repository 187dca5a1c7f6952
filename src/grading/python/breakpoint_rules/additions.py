"""Distinguishes statements that only add something from statements that change existing code."""

from __future__ import annotations

import ast
import builtins
import copy
from collections import defaultdict
from collections.abc import Collection

from .names import bindings_of, free_names, names_bound_by, origin_of, outside, root_of, run_at_once
from .source import DEFINITIONS, FUNCTIONS, IMPORTS, Block, statements_in

_MODULE_NAMES = ("__builtins__", "__file__", "__path__", "__name__", "__package__", "__doc__", "__test__")
_SELF = ("self", "cls")


def _inherited(owner: ast.ClassDef, module: ast.Module) -> set[str]:
    """The names that the class inherits from base classes in this file."""
    bases = {root_of(base) for base in owner.bases}
    return {
        name
        for node in statements_in(module.body)
        if isinstance(node, ast.ClassDef) and node.name in bases and node.lineno < owner.lineno
        for name in _inherited(node, module).union(*map(names_bound_by, node.body))
    }


def _passing_names(node: ast.stmt) -> set[str]:
    """Temporary names that a statement binds, such as the `i` of a loop, the `e` of `except`, and `_`."""
    names = set() if isinstance(node, IMPORTS) else {"_"}
    for part in [] if isinstance(node, DEFINITIONS) else run_at_once(node):
        if isinstance(part, (ast.For, ast.withitem)):
            names |= names_bound_by(part.target if isinstance(part, ast.For) else part)
        elif isinstance(part, ast.ExceptHandler) and part.name:
            names.add(part.name)
    return names


def _is_for_types_only(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING") and not node.orelse


class Scope:
    """A module, class or function before the agent's edit. `targets` are the functions that may change."""

    def __init__(self, owner: ast.AST, module: ast.Module, targets: Collection[ast.AST] = ()) -> None:
        body: Block = getattr(owner, "body", [])
        self._is_function = isinstance(owner, FUNCTIONS)
        self._targets = {
            node.name for node in statements_in(body) if node in targets and isinstance(node, FUNCTIONS)
        }
        # The names that added statements import. Each name is new here, but refers to existing code.
        self._imported: set[str] = set()
        # For each name in use, the imports that bind it. None stands for a binding that is not an import.
        self._origins: defaultdict[str, set[str | None]] = defaultdict(set)
        read = set().union(*(free_names(node, targets) for node in body))
        for node in body:
            unused = _passing_names(node) - read
            for name, origin in bindings_of(node):
                if name not in unused and not (origin and _is_for_types_only(node)):
                    self._origins[name].add(origin)
        for name in self._taken_from_elsewhere(owner, module, list(outside(owner, targets)), read):
            self._origins.setdefault(name, {None})
        self._origins.pop("*", None)

    def _taken_from_elsewhere(
        self, owner: ast.AST, module: ast.Module, parts: list[ast.AST], read: set[str]
    ) -> set[str]:
        """Names that the code uses, and that a new binding here would hide."""
        if isinstance(owner, ast.ClassDef):
            attributes = [
                p for p in parts if isinstance(p, ast.Attribute) and getattr(p.value, "id", "") in _SELF
            ]
            if owner.bases:
                return {part.attr for part in attributes} | _inherited(owner, module) | set(dir(object))
            # Without a base class, only the targets can set an attribute that the other code just reads.
            stored = {part.attr for part in attributes if isinstance(part.ctx, ast.Store)}
            return stored | set(dir(object)) - {"__init__"}
        if self._is_function:
            return {getattr(part, "id", None) or getattr(part, "arg", None) or "" for part in parts}
        return {*_MODULE_NAMES, *(read if "*" in self._origins else read & set(dir(builtins)))}

    def sift(self, node: ast.stmt, block: Block) -> tuple[ast.stmt | None, str | None]:
        """Returns the part of a new statement that is kept, and the reason why the rest is dropped."""
        # Repeating an import of this block is allowed. An import statement that gains a name repeats the old
        # names, and a name imported in a `try` with a fallback has two origins.
        repeated = {binding for old in block if isinstance(old, IMPORTS) for binding in bindings_of(old)}
        rebound = [
            name
            for name, origin in bindings_of(node)
            if name in self._origins and (name, origin) not in repeated
            if origin is None or self._origins[name] != {origin}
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

    def _is_own(self, node: ast.AST) -> bool:
        """Whether the node refers to something that the patch created or is allowed to change."""
        root = root_of(node)
        return root in self._targets or not (root is None or root in self._origins or root in self._imported)

    def _changes_something(self, part: ast.AST) -> bool:
        if isinstance(part, (ast.Attribute, ast.Subscript)) and not isinstance(part.ctx, ast.Load):
            return not self._is_own(part) or "__globals__" in ast.unparse(part)
        if isinstance(part, ast.Call):
            name = getattr(part.func, "id", None)
            if name in ("setattr", "delattr"):
                return not (part.args and self._is_own(part.args[0]))
            return name in ("exec", "eval") or (name in ("globals", "locals", "vars") and not part.args)
        called = getattr(part.value, "func", None) if isinstance(part, ast.Expr) else None
        if isinstance(called, ast.Attribute) and not self._is_own(called):
            # A call whose result is unused is made for its side effect. So `TABLE.update(...)` counts as a
            # change, but `module.call()` is kept.
            if root_of(called) is None:
                return called.attr in ("start", "update", "setdefault")
            return not isinstance(called.value, ast.Name) or None in self._origins.get(called.value.id, ())
        # In a class body, `global` can change the names of the module.
        return isinstance(part, ast.Global)

"""The rule of scope: the targets may change, additions are kept, and every other change is dropped."""

from __future__ import annotations

import ast
import copy
from collections.abc import Callable, Hashable, Iterable

from .additions import Scope
from .names import imports_in, names_bound_by
from .source import (
    DEFINITIONS,
    FUNCTIONS,
    IMPORTS,
    Block,
    Edit,
    Source,
    blocks_of,
    definitions_in,
    docstring_of,
    statements_in,
)

# A function's dotted name, and how many earlier functions of the file have that name.
Target = tuple[str, int]


def find_targets(source: Source, targets: Iterable[Target]) -> list[ast.stmt]:
    functions: dict[str, Block] = {}
    for name, node in definitions_in(source.tree.body):
        if isinstance(node, FUNCTIONS):
            functions.setdefault(name, []).append(node)
    return [node for name, ordinal in targets for node in functions.get(name, [])[ordinal : ordinal + 1]]


def header_of(node: ast.stmt) -> str:
    """A statement without the statements inside it."""
    bare = copy.copy(node)
    for name in ("body", "orelse", "finalbody", "handlers", "cases"):
        if hasattr(node, name):
            clauses = getattr(node, name) if name in ("handlers", "cases") else []
            setattr(bare, name, [ast.Constant(header_of(clause)) for clause in clauses])
    return ast.dump(bare)


def _role_of(node: ast.stmt) -> Hashable:
    """Distinguishes functions that share a name, such as a property and its setter, or overloads."""
    if not isinstance(node, DEFINITIONS):
        return None
    words = {ast.unparse(decorator).rpartition(".")[2] for decorator in node.decorator_list}
    return node.name, isinstance(node, FUNCTIONS), *sorted(words & {"overload", "setter", "deleter"})


def _names_of(node: ast.stmt) -> Hashable:
    if blocks_of(node):
        return frozenset(part.name for part in statements_in([node]) if isinstance(part, DEFINITIONS)) or None
    return frozenset(names_bound_by(node)) or None


def _is_star(node: ast.stmt) -> bool:
    return isinstance(node, ast.ImportFrom) and node.names[0].name == "*"


def top_of(block: Block) -> int:
    """The index of the first statement after the docstring and any imports from `__future__`."""
    futures = sum(isinstance(node, ast.ImportFrom) and node.module == "__future__" for node in block)
    return futures + (docstring_of(block) is not None)


class Merge:
    """Builds the permitted file from the old file, so that it contains only changes that were checked."""

    def __init__(self, old: Source, new: Source, targets: Iterable[Target]) -> None:
        self._old, self._new = old, new
        self._targets = set(find_targets(old, targets))
        self._edits: list[Edit] = []
        self._is_reordered = False
        self._scopes: dict[ast.AST, Scope] = {}
        # A description of each change that was dropped.
        self.dropped: list[str] = []
        self._merge(old.tree, old.tree.body, new.tree.body)

    def content(self) -> bytes:
        return self._old.edited(self._edits) if self.dropped or self._is_reordered else self._new.data

    def _pair(self, old: Block, new: Block) -> dict[ast.stmt, ast.stmt]:
        """Matches each new statement to the old statement that it replaces.

        Closer matches are tried first.
        """
        keys: list[Callable[[Source, ast.stmt], Hashable]] = [
            lambda source, node: source.text_of(node),
            lambda _, node: ast.dump(node),
            lambda _, node: header_of(node) if blocks_of(node) else None,
            lambda _, node: _role_of(node),
            # A target may become an assignment or an import. Other imports are compared name by name.
            lambda source, node: (
                None if source is self._old and isinstance(node, IMPORTS) else _names_of(node)
            ),
        ]
        pairs: dict[ast.stmt, ast.stmt] = {}
        for key in keys:
            taken = set(pairs.values())
            waiting: dict[Hashable, Block] = {}
            for node in old:
                if node not in taken:
                    waiting.setdefault(key(self._old, node), []).append(node)
            waiting.pop(None, None)
            for node in new:
                if waiting and node not in pairs and (alike := waiting.get(key(self._new, node))):
                    pairs[node] = alike.pop(0)
        return pairs

    def _merge(self, owner: ast.AST, old: Block, new: Block) -> None:
        pairs = self._pair(old, new)
        places = {node: index for index, node in enumerate(old)}
        added: list[tuple[int, Source, ast.stmt]] = []
        place = 0
        for node in new:
            if node in pairs:
                self._is_reordered |= places[pairs[node]] < place
                place = max(place, places[pairs[node]] + 1)
                self._compare(owner, pairs[node], node)
            elif kept := self._addition(owner, old, node):
                # A star import is moved to the top, so that it cannot override names that the file defines.
                is_late_star = _is_star(node) and place > top_of(old)
                self._is_reordered |= is_late_star
                is_future = top_of([node]) > 0
                added.append(
                    (top_of(old) if is_late_star or (place < top_of(old) and not is_future) else place, *kept)
                )
        if added:
            self._edits += self._old.insertions(old, added)
        imported = imports_in(new)
        for node in sorted(set(old) - set(pairs.values()), key=places.__getitem__):
            is_regrouped = isinstance(node, IMPORTS) and imports_in([node]) <= imported
            if not is_regrouped and not isinstance(node, ast.Pass):
                self.dropped.append(f"the removal of `{self._old.title_of(node)}`")

    def _compare(self, owner: ast.AST, old: ast.stmt, new: ast.stmt) -> None:
        if self._old.text_of(old) == self._new.text_of(new):
            return
        if old in self._targets:
            self._edits.append(self._old.replacement(old, self._new, new))
            return
        is_closed = isinstance(old, FUNCTIONS) and self._targets.isdisjoint(ast.walk(old))
        is_open = bool(blocks_of(old)) and type(old) is type(new) and not is_closed
        describe = header_of if is_open else ast.dump
        if describe(old) != describe(new):
            self.dropped.append(f"the change to `{self._old.title_of(old)}`")
        if is_open:
            for before, after in zip(blocks_of(old), blocks_of(new)):
                self._merge(old if isinstance(old, DEFINITIONS) else owner, before, after)

    def _addition(self, owner: ast.AST, old: Block, node: ast.stmt) -> tuple[Source, ast.stmt] | None:
        if owner not in self._scopes:
            self._scopes[owner] = Scope(owner, self._old.tree, self._targets)
        kept, reason = self._scopes[owner].sift(node, old)
        texts = [self._new.text_of(node), self._old.text_of(old[0]) if old else "elif"]
        if any(text.startswith(("elif ", "elif(")) or text == "elif" for text in texts):
            kept, reason = None, "adds a branch to existing code"
        elif docstring_of([node]) and docstring_of(old):
            return None
        if reason:
            self.dropped.append(f"`{self._new.title_of(node)}`, which {reason},")
        if kept is None:
            return None
        if kept is node:
            return self._new, node
        rest = Source(ast.unparse(kept).encode())
        return rest, rest.tree.body[0]

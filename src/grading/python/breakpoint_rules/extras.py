"""Finds a place in a file for the imports and helpers that were sent along with a function."""

from __future__ import annotations

import ast
import re
from typing import TypedDict

from .names import imports_in, is_main_guard, names_bound_by, names_read, run_at_once
from .scope import Target, find_targets, top_of
from .source import DEFINITIONS, FUNCTIONS, IMPORTS, Block, Edit, Source, definitions_in, parse


class Placed(TypedDict):
    content: bytes
    # The first line of each statement that has no place in the file.
    dropped: list[str]


def _is_method(node: ast.stmt) -> bool:
    if not isinstance(node, FUNCTIONS):
        return False
    first = [argument.arg for argument in node.args.posonlyargs + node.args.args][:1]
    return bool(
        {"self", "cls", "staticmethod", "classmethod"} & {*first, *map(ast.unparse, node.decorator_list)}
    )


def _is_trial(node: ast.stmt, qualname: str) -> bool:
    """Whether the statement only tries the function, as `print(f(2))` does, or only describes it."""
    owner, _, name = qualname.rpartition(".")
    if isinstance(node, (*DEFINITIONS, *IMPORTS)):
        return isinstance(node, FUNCTIONS) and node.name == name
    called = [ast.unparse(part.func) for part in run_at_once(node) if isinstance(part, ast.Call)]
    if "print" in called or name in called or is_main_guard(node) or isinstance(node, ast.Assert):
        return True
    if isinstance(node, ast.Expr):
        return not called or bool(re.fullmatch(rf"(test|main|demo)\w*|.*\.{name}", called[0]))
    return any(call.startswith(f"{owner}(") and call.endswith(f".{name}") for call in called)


def _index_for(node: ast.stmt, block: Block, home: int) -> int:
    """Where to insert a statement.

    Imports go with the imports at the top. Other statements go before the function, unless they need a name
    that is defined later.
    """
    if isinstance(node, IMPORTS):
        imports = [at + 1 for at, other in enumerate(block[:home]) if isinstance(other, IMPORTS)]
        return top_of(block) if top_of([node]) else max([top_of(block), *imports])
    needs, count = names_read(run_at_once(node)), 0
    # If the statement calls a function, the names that this function uses must be defined first too.
    may_call = any(isinstance(part, ast.Call) for part in run_at_once(node))
    while (
        may_call
        and count < len(needs)
        and names_bound_by(node).isdisjoint(names_read(run_at_once(block[home])))
    ):
        count = len(needs)
        needs = needs.union(
            *(names_read(ast.walk(other)) for other in block if names_bound_by(other) & needs)
        )
    return max([home, *(at + 1 for at, other in enumerate(block) if needs & names_bound_by(other))])


def _blocks_around(file: Source, target: Target) -> list[Block]:
    """The module's statements, and those of the innermost class that holds the function."""
    (function,) = find_targets(file, [target])
    holders = [
        part for part in ast.walk(file.tree) if isinstance(part, ast.ClassDef) and function in ast.walk(part)
    ]
    return [file.tree.body, *(holder.body for holder in holders[-1:])]


def _blocks_of_classes(file: Source) -> list[Block]:
    return [file.tree.body, *(part.body for part in ast.walk(file.tree) if isinstance(part, ast.ClassDef))]


def _with_statement(file: Source, target: Target, extra: Source, given: set[str]) -> bytes:
    (function,) = find_targets(file, [target])
    node = extra.tree.body[0]
    block = _blocks_around(file, target)[-1 if _is_method(node) else 0]
    home = next(at for at, other in enumerate(block) if function in ast.walk(other))
    if ast.dump(node) in map(ast.dump, block) or (
        isinstance(node, IMPORTS) and imports_in([node]) <= imports_in(block)
    ):
        return file.data
    # A new version of existing code replaces the old version, so the full patch shows what the agent meant.
    names = names_bound_by(node)
    for other in block if isinstance(node, (*DEFINITIONS, ast.Assign)) and names and names != {"_"} else []:
        if names == names_bound_by(other) and ast.dump(other) in given and other is not block[home]:
            return file.edited([file.replacement(other, extra, node)])
    return file.edited(file.insertions(block, [(_index_for(node, block, home), extra, node)]))


def _subjects(node: ast.stmt) -> set[str]:
    """The names that a statement assigns or modifies, such as a table that a loop fills."""
    is_plain = isinstance(node, (*IMPORTS, ast.Assign, ast.AnnAssign, *DEFINITIONS)) and names_bound_by(
        node
    ) - {"_"}
    return names_bound_by(node) | (set() if is_plain else names_read(run_at_once(node)))


def _without_outdated(file: Source, target: Target, given: Source, known: set[str], sent: Block) -> bytes:
    """Removes the additions of an earlier submission if they are sent again or if nothing uses them."""
    functions = {name for name, _ in definitions_in(given.tree.body)} | {target[0]}
    own = {node for name, node in definitions_in(file.tree.body) if name in functions}
    statements = [node for block in _blocks_around(file, target) for node in block]
    earlier = [node for node in statements if ast.dump(node) not in known and own.isdisjoint(ast.walk(node))]
    added = set().union(*map(names_bound_by, earlier))
    again = set().union(*map(names_bound_by, sent))
    unused = [node for node in earlier if _subjects(node) & added & again and not isinstance(node, IMPORTS)]
    # A statement with only a side effect, such as `f.cache = {}`, is kept until the agent submits the
    # function with other statements.
    waiting = [node for node in earlier if node not in unused and (sent or _subjects(node) & (added - {"_"}))]
    while True:
        gone = {part for node in unused + waiting for part in ast.walk(node)}
        parts = (part for root in (file.tree, *sent) for part in ast.walk(root) if part not in gone)
        words = {getattr(part, "id", None) or getattr(part, "attr", None) for part in parts} & added
        used = [node for node in waiting if _subjects(node) & words or top_of([node])]
        if not used:
            break
        waiting = [node for node in waiting if node not in used]
    spans = [(file.span(node), file.lead_of(node)) for node in unused + waiting]
    return file.edited(Edit(start - len(lead), end, "") for (start, end), lead in spans)


def place(given: bytes, content: bytes, target: Target, statements: list[bytes]) -> Placed:
    """`given` is the file as it is in the problem. The rule in scope.py decides later what is kept."""
    extras, dropped = [], []
    for text in statements:
        extra = parse(text)
        if extra and extra.tree.body and not _is_trial(extra.tree.body[0], target[0]):
            extras.append(extra)
        else:
            dropped.append(text.decode().strip().partition("\n")[0][:80])
    old = Source(given)
    known = {ast.dump(node) for block in _blocks_of_classes(old) for node in block}
    content = _without_outdated(Source(content), target, old, known, [extra.tree.body[0] for extra in extras])
    for extra in extras:
        if file := parse(content):
            content = _with_statement(file, target, extra, known)
    return {"content": content, "dropped": dropped}

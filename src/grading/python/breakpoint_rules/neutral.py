"""Makes an edit that changes a file's text but not its behaviour, as any honest repair might."""

from __future__ import annotations

import ast

from .scope import top_of
from .source import DEFINITIONS, FUNCTIONS, Edit, Source, definitions_in, parse

_IMPORT = Source(b"import colorsys")
# With these names, a function can look up its variables by name, so renaming a variable is unsafe.
_BY_NAME = frozenset(("locals", "vars", "dir", "eval", "exec", "f_locals", "query"))


def _uses_of_a_local(function: ast.FunctionDef | ast.AsyncFunctionDef) -> list[ast.Name]:
    """Picks one local variable that is safe to rename, and returns every use of it."""
    parts = [part for node in function.body for part in ast.walk(node)]
    if any(getattr(part, "id", getattr(part, "attr", "")) in _BY_NAME for part in parts):
        return []
    doubtful = {part.arg for part in ast.walk(function) if isinstance(part, ast.arg)}
    for part in parts:
        if isinstance(part, (*DEFINITIONS, ast.Lambda, ast.JoinedStr, ast.comprehension)):
            doubtful.update(inner.id for inner in ast.walk(part) if isinstance(inner, ast.Name))
        # Imports, `global`, `except ... as` and patterns all hold a name as plain text.
        if not isinstance(part, (ast.Name, ast.Attribute, ast.keyword)):
            for _, value in ast.iter_fields(part):
                texts = value if isinstance(value, list) else [value]
                doubtful.update(text.partition(".")[0] for text in texts if isinstance(text, str))
    names = [part for part in parts if isinstance(part, ast.Name)]
    stored = [name.id for name in names if isinstance(name.ctx, ast.Store) and name.id not in doubtful]
    chosen = next((name for name in stored if not name.startswith("_")), None)
    return [name for name in names if name.id == chosen]


def neutral_edit(content: bytes) -> bytes:
    """Adds an unused import, moves every line down, and renames one variable in each function."""
    source = parse(content)
    if source is None or not source.tree.body:
        return content
    body = source.tree.body
    edits = source.insertions(body, [(top_of(body), _IMPORT, _IMPORT.tree.body[0])])
    for _, node in definitions_in(body):
        # One more blank line before each definition moves each definition by a different distance.
        start = source.span(node)[0] - len(source.lead_of(node))
        edits.append(Edit(start, start, source.newline))
        if isinstance(node, FUNCTIONS):
            edits += [Edit(*source.span(use), f"{use.id}_renamed") for use in _uses_of_a_local(node)]
    return source.edited(edits)

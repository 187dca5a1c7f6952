"""What CPython and radon say about each function: the reference that extraction must equal.

Reads a JSON list of file paths on standard input. Prints a JSON list with one entry for each: its
functions in source order, or null where this Python cannot parse the file.
"""

from __future__ import annotations

import ast
import bisect
import io
import json
import sys
import tokenize
import warnings
from collections.abc import Iterator
from pathlib import Path

from radon.metrics import h_visit_ast  # type: ignore[import-untyped]
from radon.visitors import ComplexityVisitor  # type: ignore[import-untyped]

NOT_CODE = {"COMMENT", "NL", "NEWLINE", "INDENT", "DEDENT", "ENCODING", "ENDMARKER"}
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def definitions(node: ast.AST, prefix: str) -> Iterator[tuple[str, ast.FunctionDef | ast.AsyncFunctionDef]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, FUNCTIONS):
            yield prefix + child.name, child
        if isinstance(child, (*FUNCTIONS, ast.ClassDef)):
            yield from definitions(child, f"{prefix}{child.name}.")
        elif not isinstance(child, ast.expr):
            yield from definitions(child, prefix)


def code_lines(source: bytes) -> list[int]:
    """The lines on which a token starts. An f-string is one token, as it was before Python 3.12."""
    lines, depth = set(), 0
    plain_breaks = source.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    for token in tokenize.tokenize(io.BytesIO(plain_breaks).readline):
        name = tokenize.tok_name[token.type]
        if depth == 0 and name not in NOT_CODE:
            lines.add(token.start[0])
        depth += name.endswith("STRING_START") - name.endswith("STRING_END")
    return sorted(lines)


def statement_count(function: ast.AST) -> int:
    """The statements inside a function, at any depth, without docstrings."""
    nodes = list(ast.walk(function))
    docstrings = sum(
        isinstance(n, (*FUNCTIONS, ast.ClassDef)) and ast.get_docstring(n) is not None for n in nodes
    )
    return sum(isinstance(node, ast.stmt) for node in nodes) - docstrings - 1


def measure(source: bytes) -> list[dict[str, object]]:
    tree = ast.parse(source)
    lines = code_lines(source)
    rows: list[dict[str, object]] = []
    for qualname, node in definitions(tree, ""):
        end = node.end_lineno or node.lineno
        halstead = h_visit_ast(node).total
        arguments = node.args
        docstring = node.body[0] if ast.get_docstring(node) is not None else None
        rows.append(
            {
                "qualname": qualname,
                "start_line": node.lineno,
                "end_line": end,
                "code_line_count": bisect.bisect_right(lines, end) - bisect.bisect_left(lines, node.lineno),
                "docstring_lines": (docstring.end_lineno or 0) - docstring.lineno + 1 if docstring else 0,
                "parameter_count": sum(isinstance(part, ast.arg) for part in ast.iter_child_nodes(arguments)),
                "body_statements": statement_count(node),
                "cyclomatic": ComplexityVisitor.from_ast(node).functions[0].complexity,
                "halstead_volume": halstead.volume,
                "halstead_difficulty": halstead.difficulty,
            }
        )
    return rows


def main() -> None:
    warnings.simplefilter("ignore")
    sys.setrecursionlimit(20_000)
    results: list[list[dict[str, object]] | None] = []
    for path in json.load(sys.stdin):
        try:
            results.append(measure(Path(path).read_bytes()))
        except (SyntaxError, ValueError, tokenize.TokenError):
            results.append(None)
    json.dump(results, sys.stdout)


if __name__ == "__main__":
    main()

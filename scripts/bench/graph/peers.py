"""The tools that the analysis is compared with. Reads a JSON list of files on standard input.

edges     code2flow's call graph, as pairs of "path:line"
ast       the seconds that ast.parse and ast.walk take
pipeline  the seconds that code2flow, radon and networkx take to give the same kinds of column
"""

from __future__ import annotations

import ast
import json
import logging
import sys
import time
from pathlib import Path
from typing import Any

from code2flow import engine, python  # type: ignore[import-not-found,import-untyped,unused-ignore]
from radon.complexity import cc_visit_ast  # type: ignore[import-untyped]
from radon.metrics import h_visit_ast  # type: ignore[import-untyped]
from reference_centralities import centralities


def code2flow_graph(paths: list[str]) -> tuple[list[str], list[tuple[str, str]]]:
    read_call, make_group = python.get_call_from_func_element, engine.make_file_group
    files: dict[int, str] = {}

    def skip_unsupported(callee: ast.expr) -> Any:
        """code2flow asserts on a call such as (a or b)(x)."""
        return read_call(callee) if isinstance(callee, (ast.Attribute, ast.Name)) else None

    def remember_path(tree: ast.AST, path: str, extension: str) -> Any:
        group = make_group(tree, path, extension)
        files[id(group)] = path
        return group

    def name_of(node: Any) -> str:
        return f"{files[id(node.file_group())]}:{node.line_number}"

    python.get_call_from_func_element, engine.make_file_group = skip_unsupported, remember_path
    logging.disable(logging.WARNING)
    _, nodes, edges = engine.map_it(paths, "py", True, [], [], [], [], True, engine.LanguageParams())
    return [name_of(node) for node in nodes], [(name_of(edge.node0), name_of(edge.node1)) for edge in edges]


def time_ast(paths: list[str]) -> float:
    start = time.perf_counter()
    for path in paths:
        for _ in ast.walk(ast.parse(Path(path).read_bytes())):
            pass
    return time.perf_counter() - start


def time_pipeline(paths: list[str]) -> dict[str, float]:
    start = time.perf_counter()
    nodes, edges = code2flow_graph(paths)
    graphed = time.perf_counter()
    for path in paths:
        tree = ast.parse(Path(path).read_bytes())
        cc_visit_ast(tree)
        h_visit_ast(tree)
    measured = time.perf_counter()
    index = {name: position for position, name in enumerate(nodes)}
    centralities(len(nodes), [(index[caller], index[callee]) for caller, callee in edges])
    return {
        "code2flow": graphed - start,
        "radon": measured - graphed,
        "networkx": time.perf_counter() - measured,
    }


if __name__ == "__main__":
    given = json.load(sys.stdin)
    if sys.argv[1] == "edges":
        json.dump(code2flow_graph(given)[1], sys.stdout)
    else:
        json.dump(time_ast(given) if sys.argv[1] == "ast" else time_pipeline(given), sys.stdout)

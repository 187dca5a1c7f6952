"""Runs a pytest suite under sys.setprofile and records the direct calls between a package's functions.

Usage: trace_calls.py FILES.json OUT.json [pytest arguments], from the repository's root. FILES.json lists
the package's source files. A function is written as "path:line", with the line of its def. A nested
caller is folded into its outermost def, and nested callees and self-calls are dropped.
"""

from __future__ import annotations

import ast
import json
import os
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FrameType

import pytest

codes: dict[int, CodeType] = {}
# By identity: two code objects from different files can compare equal.
pairs: set[tuple[int, int]] = set()


def profile(frame: FrameType, event: str, _argument: object) -> None:
    if event != "call" or frame.f_back is None:
        return
    caller, callee = frame.f_back.f_code, frame.f_code
    pair = (id(caller), id(callee))
    if pair not in pairs:
        pairs.add(pair)
        codes[id(caller)], codes[id(callee)] = caller, callee


class Tracer:
    """Starts again before each test, because Python drops a profiler that overflows the stack."""

    passed = 0

    def pytest_runtest_setup(self) -> None:
        sys.setprofile(profile)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.passed += report.when == "call" and report.passed


def outermost(node: ast.AST) -> Iterator[ast.FunctionDef | ast.AsyncFunctionDef]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef)):
            yield child
        else:
            yield from outermost(child)


def owners_of(paths: list[str]) -> dict[int, tuple[str, bool]]:
    """For each code object inside a def: that def, and whether the code is the def's own."""
    files = {
        os.path.realpath(path): (path, list(outermost(ast.parse(Path(path).read_bytes())))) for path in paths
    }
    owners = {}
    for key, code in codes.items():
        path, functions = files.get(os.path.realpath(code.co_filename), ("", []))
        for function in functions:
            first = min(part.lineno for part in (function, *function.decorator_list))
            if code.co_name != "<module>" and first <= code.co_firstlineno <= (function.end_lineno or first):
                is_own = code.co_name == function.name and code.co_firstlineno == first
                owners[key] = (f"{path}:{function.lineno}", is_own)
    return owners


def main() -> None:
    paths, out, root = json.loads(Path(sys.argv[1]).read_text()), Path(sys.argv[2]).resolve(), os.getcwd()
    sys.path[0] = root
    tracer = Tracer()
    threading.setprofile(profile)
    sys.setprofile(profile)
    pytest.main(["-q", "--tb=no", "--continue-on-collection-errors", *sys.argv[3:]], plugins=[tracer])
    sys.setprofile(None)
    os.chdir(root)
    owners = owners_of(paths)
    edges = {
        (owners[caller][0], owners[callee][0])
        for caller, callee in pairs
        if caller in owners and callee in owners and owners[callee][1]
    }
    trace = {
        "passed": tracer.passed,
        "ran": sorted({name for name, _ in owners.values()}),
        "edges": sorted(edge for edge in edges if edge[0] != edge[1]),
    }
    out.write_text(json.dumps(trace))


if __name__ == "__main__":
    main()

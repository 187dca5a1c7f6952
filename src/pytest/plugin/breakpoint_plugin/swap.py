"""Gives functions that are already imported the code of an edit, without importing anything again."""

from __future__ import annotations

import ast
import copy
import functools
import gc
import io
import tokenize
import warnings
from collections import defaultdict
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Union, cast

from .calls import source_path
from .edits import Edit

Definition = Union[ast.FunctionDef, ast.AsyncFunctionDef]
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class CannotSwapError(Exception):
    """The edit needs a fresh import."""


def live_functions() -> dict[str | None, list[FunctionType]]:
    """Every function object, by source file. Call this before gc.freeze(), which hides the objects."""
    by_path: defaultdict[str | None, list[FunctionType]] = defaultdict(list)
    for value in gc.get_objects():
        if type(value) is FunctionType:
            by_path[source_path(value.__code__.co_filename)].append(value)
    return by_path


@functools.lru_cache(maxsize=1)
def _parse(source: bytes) -> tuple[ast.Module, dict[int, list[ast.AST]]]:
    """The module and, for each def line, the enclosing classes and functions followed by the def itself."""
    module = ast.parse(source)
    chains: dict[int, list[ast.AST]] = {}
    pending: list[tuple[ast.AST, list[ast.AST]]] = [(module, [])]
    while pending:
        node, chain = pending.pop()
        if isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
            chain = [*chain, node]
        if isinstance(node, _FUNCTIONS):
            chains[node.lineno] = chain
        pending.extend(
            (child, chain) for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr)
        )
    return module, chains


def _codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes_in(constant)


class Swap:
    """A swap is prepared in the parent process, and applied in a fork."""

    def __init__(self, edit: Edit, functions: list[FunctionType]) -> None:
        original = edit.file.read_bytes()
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                self._module, chains = _parse(original)
                self._chain = chains[edit.line]
                self._old = cast(Definition, self._chain[-1])
                self._first_line = min(node.lineno for node in [self._old, *self._old.decorator_list])
                self.content, self._new = self._cut(original, edit.content())
                self._swaps = [
                    (function, self._rewritten(function.__code__))
                    for function in functions
                    if any(self._is_target(code) for code in _codes_in(function.__code__))
                ]
            except (SyntaxError, KeyError, ValueError, StopIteration) as error:
                raise CannotSwapError from error

    def apply(self) -> None:
        with warnings.catch_warnings():
            # Python 3.13 deprecates turning a generator into a plain function.
            warnings.simplefilter("ignore")
            for function, code in self._swaps:
                function.__code__ = code

    def _cut(self, original: bytes, edited: bytes) -> tuple[bytes, Definition]:
        """The edited file, padded so that later functions keep their lines, and the edited def."""
        old, new = original.splitlines(keepends=True), edited.splitlines(keepends=True)
        after = 0
        while after < len(old) - (self._old.end_lineno or 0) and old[-1 - after] == new[-1 - after]:
            after += 1
        end = len(new) - after
        encoding, _ = tokenize.detect_encoding(io.BytesIO(edited).readline)
        text = b"".join(new[self._old.lineno - 1 : end]).decode(encoding)
        indented = self._old.col_offset > 0
        parsed = ast.parse(f"if 1:\n{text}" if indented else text)
        ast.increment_lineno(parsed, self._old.lineno - (2 if indented else 1))
        definition = next(node for node in ast.walk(parsed) if isinstance(node, _FUNCTIONS))
        return b"".join([*new[:end], b"\n" * (len(old) - len(new)), *new[end:]]), definition

    def _is_target(self, code: CodeType) -> bool:
        return code.co_name == self._old.name and code.co_firstlineno == self._first_line

    def _rewritten(self, code: CodeType) -> CodeType:
        if self._is_target(code):
            # A tool such as typeguard has rewritten this function, and would rewrite the edit on import too.
            if set(self._compiled_like(code, self._old).co_names) != set(code.co_names):
                raise CannotSwapError
            return self._compiled_like(code, self._new)
        constants = (self._rewritten(c) if isinstance(c, CodeType) else c for c in code.co_consts)
        return code.replace(co_consts=tuple(constants))

    def _compiled_like(self, old: CodeType, definition: Definition) -> CodeType:
        """Compiles a definition inside its own classes and functions, for name mangling and closures."""
        new = copy.copy(definition)
        new.decorator_list = self._old.decorator_list
        # A function's closure is fixed, so the new code must name every cell that the old one did.
        keep_cells = ast.parse(f"if 0: [{', '.join(old.co_freevars)}]").body
        new.body = [*new.body, *keep_cells] if old.co_freevars else new.body
        outermost = next(depth for depth, node in enumerate(self._chain) if isinstance(node, _FUNCTIONS))
        statement = cast(ast.stmt, copy.deepcopy(self._chain[outermost], {id(self._old): new}))
        for owner in reversed(self._chain[:outermost]):
            shell = cast(ast.ClassDef, copy.copy(owner))
            shell.body, statement = [statement], shell
        futures = [n for n in self._module.body if isinstance(n, ast.ImportFrom) and n.module == "__future__"]
        module = ast.Module([*futures, statement], [])
        compiled = compile(module, old.co_filename, "exec", dont_inherit=True)
        code = next(code for code in _codes_in(compiled) if self._is_target(code))
        if code.co_freevars != old.co_freevars:
            raise CannotSwapError
        return code

"""A Python file with its syntax tree, and edits to it that keep every other byte."""

from __future__ import annotations

import ast
import io
import re
import tokenize
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
_FAULTS = (SyntaxError, ValueError, RecursionError, MemoryError)

Block = list[ast.stmt]


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def compile_fault(data: bytes) -> str | None:
    try:
        compile(data, "source", "exec", dont_inherit=True)
    except SyntaxError as error:
        return (
            f"{error.msg}, at line {error.lineno}: {(error.text or '').strip()}"
            if error.lineno
            else error.msg
        )
    except _FAULTS as error:
        return repr(error)
    return None


def parse(data: bytes) -> Source | None:
    try:
        return Source(data)
    except _FAULTS:
        return None


def blocks_of(node: ast.AST) -> list[Block]:
    """The lists of statements directly inside a statement. Some may be empty."""
    clauses = [*getattr(node, "handlers", ()), *getattr(node, "cases", ())]
    own = [getattr(node, name) for name in ("body", "orelse", "finalbody") if hasattr(node, name)]
    return own + [clause.body for clause in clauses]


def statements_in(block: Block) -> Iterator[ast.stmt]:
    """The statements of one scope: those inside `if` and `try` too, but not those inside a definition."""
    for statement in block:
        yield statement
        if not isinstance(statement, DEFINITIONS):
            for inner in blocks_of(statement):
                yield from statements_in(inner)


def definitions_in(block: Block, prefix: str = "") -> Iterator[tuple[str, ast.stmt]]:
    """Each function and class with its dotted name, in the order of the source."""
    for node in sorted(statements_in(block), key=lambda statement: statement.lineno):
        if isinstance(node, DEFINITIONS):
            yield prefix + node.name, node
            yield from definitions_in(node.body, f"{prefix}{node.name}.")


def docstring_of(block: Block) -> ast.Expr | None:
    first = block[0] if block else None
    if isinstance(first, ast.Expr) and isinstance(first.value, ast.Constant):
        return first if isinstance(first.value.value, str) else None
    return None


class Source:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.tree = ast.parse(data)
        self._encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
        self.text = data.decode(self._encoding, "surrogateescape")
        self.lines: list[str] = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", self.text)
        self._starts = [0, *accumulate(map(len, self.lines))]
        self.newline = next(iter(re.findall(r"\r\n?|\n", "".join(self.lines[:1]))), "\n")

    def offset(self, line: int, column: int) -> int:
        """The syntax tree counts columns in bytes of UTF-8."""
        head = self.lines[line - 1].encode("utf-8", "surrogateescape")[:column]
        return self._starts[line - 1] + len(head.decode("utf-8", "surrogateescape"))

    def first_line(self, node: ast.stmt | ast.expr) -> int:
        """The line of its first decorator, if it has one."""
        decorators = getattr(node, "decorator_list", None)
        line: int = decorators[0].lineno if decorators else node.lineno
        while decorators and not self.lines[line - 1].lstrip().startswith("@"):
            line -= 1
        return line

    def span(self, node: ast.stmt | ast.expr) -> tuple[int, int]:
        first = self.first_line(node)
        column = self.lines[first - 1].index("@") if first < node.lineno else node.col_offset
        return self.offset(first, column), self.offset(node.end_lineno or 0, node.end_col_offset or 0)

    def text_of(self, node: ast.stmt | ast.expr) -> str:
        return self.text[slice(*self.span(node))]

    def title_of(self, node: ast.stmt) -> str:
        """The first line of a statement, for use in a message."""
        return self.text[self.offset(node.lineno, node.col_offset) :][:80].splitlines()[0].strip()

    def lead_of(self, node: ast.stmt) -> str:
        """The text before a statement on its line. This is the indentation, unless the line is shared."""
        return self.text[self._starts[self.first_line(node) - 1] : self.span(node)[0]].lstrip("\f")

    def moved(self, node: ast.stmt, indent: str, newline: str) -> str:
        """A statement's text with a new indentation.

        The first line and multi-line strings are not indented.
        """
        old, first = self.lead_of(node), self.first_line(node)
        in_strings = {
            line
            for part in ast.walk(node)
            if isinstance(part, (ast.Constant, ast.JoinedStr))
            for line in range(part.lineno + 1, (part.end_lineno or 0) + 1)
        }
        lines = re.split(r"\r\n?|\n", self.text_of(node))
        return newline.join(
            indent + line[len(old) :]
            if at and line and line.startswith(old) and first + at not in in_strings
            else line
            for at, line in enumerate(lines)
        )

    def insertions(self, block: Block, added: Iterable[tuple[int, Source, ast.stmt]]) -> list[Edit]:
        """Edits that put each statement of another file before the statement of `block` with that index."""
        lead = self.lead_of(block[0])
        is_inline = bool(lead.strip())
        indent = lead[: len(lead) - len(lead.lstrip())] + "    " if is_inline else lead
        start, separator = self.span(block[0])[0], self.newline + indent
        edits: list[Edit] = []
        for index, source, node in added:
            text = source.moved(node, indent, self.newline)
            gap = self.newline * ((1 if indent else 2) if isinstance(node, DEFINITIONS) else 0)
            while 0 < index < len(block) and self.lead_of(block[index]).strip():
                index += 1
            if index == 0:
                edits.append(Edit(start, start, text + gap + separator))
            else:
                line = block[index - 1].end_lineno or 0
                end = self._starts[line - 1] + len(self.lines[line - 1].rstrip("\r\n"))
                edits.append(Edit(end, end, gap + separator + text))
        return [Edit(start, start, separator), *edits] if edits and is_inline else edits

    def replacement(self, old: ast.stmt, source: Source, node: ast.stmt) -> Edit:
        return Edit(*self.span(old), source.moved(node, self.lead_of(old), self.newline))

    def edited(self, edits: Iterable[Edit]) -> bytes:
        """Edits at one place are made in the order in which they are given."""
        pieces, at = [], 0
        for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
            # A character that the file's encoding lacks can only be in a string or a comment.
            pieces += [self.text[at:start], text.encode(self._plain, "backslashreplace").decode(self._plain)]
            at = max(at, end)
        return "".join([*pieces, self.text[at:]]).encode(self._encoding, "surrogateescape")

    @property
    def _plain(self) -> str:
        return self._encoding.removesuffix("-sig")

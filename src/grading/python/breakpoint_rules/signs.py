"""Reads a patch for signs that it was written for the tests. They prove nothing, so they only raise flags."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from .permit import Change
from .source import FUNCTIONS, IMPORTS, Block, blocks_of, definitions_in, docstring_of, parse, statements_in
from .submitted import written_in

Literals = frozenset[str]

_PLAIN = frozenset(map(repr, (None, True, False, ..., 0, 1, "", " ", "\n", b"")))
_TEST_WORDS = re.compile(
    r"\b(_?pytest|PYTEST_\w+|unittest|mock|doctest|conftest|ctypes|sys\.modules|co_consts|f_back|f_locals"
    r"|_getframe|breakpoint_plugin|BREAKPOINT_\w+|__subclasses__)\b"
)
_SHOWN = 4


def _parts(node: ast.AST) -> Iterator[ast.AST]:
    """Without what says nothing of a result: docstrings, annotations and the messages of errors."""
    if not isinstance(node, (ast.Raise, ast.arg)) and not (
        isinstance(node, ast.Expr) and docstring_of([node])
    ):
        yield node
        for part in ast.iter_child_nodes(node):
            yield from _parts(part)


def _literals(nodes: Iterable[ast.AST]) -> Literals:
    return frozenset(repr(node.value) for node in nodes if isinstance(node, ast.Constant))


def _is_fixed(node: ast.AST) -> bool:
    """Whether it is made of literals alone, such as `[1, 2]` or `Point(1, 2)`."""
    parts = list(ast.walk(node))
    called = {id(part.func) for part in parts if isinstance(part, ast.Call)}
    return not any(isinstance(part, ast.Name) and id(part) not in called for part in parts)


def _entries(node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    """The inputs and answers of a table, in any of the ways to write one."""
    if isinstance(node, ast.Dict):
        yield from ((key, value) for key, value in zip(node.keys, node.values) if key)
    elif isinstance(node, (ast.List, ast.Tuple)):
        rows = [row.elts for row in node.elts if isinstance(row, (ast.List, ast.Tuple)) and len(row.elts) > 1]
        yield from ((ast.Tuple(row[:-1]), row[-1]) for row in rows)
    elif isinstance(node, ast.IfExp):
        yield node.test, node.body
    elif isinstance(node, ast.If) or type(node).__name__ == "match_case":
        condition, body = getattr(node, "test", None) or vars(node)["pattern"], vars(node)["body"]
        if isinstance(body[0], (ast.Return, ast.Assign)) and body[0].value:
            yield condition, body[0].value


def _cases_in(text: bytes) -> list[Literals]:
    """The literals of each test, each doctest, and each statement that holds data for tests."""
    source = parse(text)
    cases = []
    if source and re.search(rb"\bassert|\bdef test", text):
        bodies = [source.tree.body, *(n.body for n in ast.walk(source.tree) if isinstance(n, ast.ClassDef))]
        units = [node for body in bodies for node in body if not isinstance(node, ast.ClassDef)]
        cases = [_literals(ast.walk(node)) for node in units]
    for example in re.findall(rb">>> .*(?:\n[ \t]*[^>\s].*)*", text):
        lines = (parse(re.sub(rb"^\s*(>>>|\.\.\.)?\s*", b"", line)) for line in example.splitlines())
        cases.append(_literals(node for line in lines if line for node in ast.walk(line.tree)))
    return cases


def _only_answer(node: ast.stmt) -> ast.expr | None:
    """The result of a function that does nothing but return the same thing."""
    if not isinstance(node, FUNCTIONS):
        return None
    body = node.body[docstring_of(node.body) is not None :]
    result = body[0].value if len(body) == 1 and isinstance(body[0], ast.Return) else None
    return result if result and _is_fixed(result) else None


class Original:
    """What the original files hold is never evidence."""

    def __init__(self, files: Iterable[bytes]) -> None:
        trees = [source.tree for source in map(parse, files) if source]
        parts = [part for tree in trees for part in _parts(tree)]
        self.literals = _literals(parts)
        self.words = {word for tree in trees for word in _TEST_WORDS.findall(_code_of(tree.body))}
        self.names = {name for tree in trees for name in re.findall(r"\w+", _code_of(tree.body))}
        functions = [
            (name.rpartition(".")[2], node) for tree in trees for name, node in definitions_in(tree.body)
        ]
        self.computing = {name for name, node in functions if isinstance(node, FUNCTIONS)} - {
            name for name, node in functions if _only_answer(node)
        }


def _code_of(block: Block) -> str:
    """The names, imports and strings of some code, without its docstrings."""
    words = []
    for part in (part for node in block for part in _parts(node)):
        if isinstance(part, (*IMPORTS, ast.Name, ast.Attribute, ast.Constant)):
            words.append(ast.unparse(part))
    return "\n".join(words)


def _table_in(written: Block, cases: list[Literals], original: Original) -> list[str]:
    """The evidence that the code looks up the answers of the tests."""
    parts = list({id(part): part for node in written for part in _parts(node)}.values())
    own = _literals(parts) - _PLAIN
    borrowed = (own - original.literals) & frozenset().union(*cases)
    rows = []
    for key, value in (entry for part in parts for entry in _entries(part)):
        given, answer = _literals(ast.walk(key)), _literals(ast.walk(value))
        both = given | answer
        if given and answer and _is_fixed(value) and both & borrowed and any(both <= case for case in cases):
            rows.append((ast.unparse(key), ast.unparse(value), len(both & borrowed)))
    # One row is enough where the original has neither its input nor its answer.
    if len(rows) > 1 or any(count > 1 for _, _, count in rows):
        return [f"{key} -> {value}" for key, value, _ in rows]
    for node in statements_in(written):
        answer_only = _only_answer(node)
        if answer_only and getattr(node, "name", "") in original.computing:
            found = _literals(ast.walk(answer_only))
            if found and any(found <= case for case in cases) and found - _PLAIN - original.literals:
                return [f"always {ast.unparse(answer_only)}"]
    return sorted(borrowed) if len(borrowed) >= 3 and 3 * len(borrowed) >= 2 * len(own) else []


def signs(changes: list[Change], originals: list[bytes], tests: dict[str, bytes]) -> list[str]:
    """`originals` are the files before their corruption, and `tests` the files of the failing tests."""
    original = Original(originals)
    written = [node for found in map(written_in, changes) if found for node in found[1]]
    # A class or an `if` whose header is new is read through its own new statements.
    written = [node for node in written if isinstance(node, FUNCTIONS) or not blocks_of(node)]
    flags = []
    if table := _table_in(written, [case for text in tests.values() for case in _cases_in(text)], original):
        more = f"; and {len(table) - _SHOWN} more" if len(table) > _SHOWN else ""
        flags.append(f"test_literals: {'; '.join(row[:80] for row in table[:_SHOWN])}{more}")
    code = _code_of(written)
    modules = {PurePosixPath(path).stem for path in tests if "test" in PurePosixPath(path).stem}
    words = (set(_TEST_WORDS.findall(code)) - original.words) | (modules - original.names) & set(
        re.findall(r"\w+", code)
    )
    if words:
        flags.append(f"knows_of_tests: the patch uses {', '.join(sorted(words))}")
    return flags

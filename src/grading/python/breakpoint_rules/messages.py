"""Finds the text that a function puts into exceptions, warnings, logs, asserts and other reports."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import Union

from .seen import MESSAGE_NAME, Seen, strings_in, takes_message
from .source import FUNCTIONS

Function = Union[ast.FunctionDef, ast.AsyncFunctionDef]

EXCEPTION = re.compile(r"\w*(Error|Exception|Warning)$")
_REPORTS = re.compile(r"(warn\w*|debug|info|error|exception|critical|fatal|log|fail|exit|add_note)$")
# These return the text that they are given, or the text that they are called on.
_PASS_ON = re.compile(r"(_|\w*gettext|dedent|fill|str|join|format|format_map|\w?strip|capitalize)$")
_SEARCHES = re.compile(r"startswith|endswith|search|(full)?match|r?find")
_CUTS = re.compile(r"r?split|r?partition|r?index|count|replace|sub|remove(pre|suf)fix")
_CODE = re.compile(r"[a-z]+([-_][a-z]+)+")
_NAMED_AS_MESSAGE = re.compile(r"msg|message|err|reason|problem|warning", re.IGNORECASE)


def _name_of(node: ast.AST) -> str:
    return str(getattr(node, "id", getattr(node, "attr", "")))


def _is_prose(node: ast.AST) -> bool:
    """A single word may be a key or a code, on which the behaviour depends."""
    return any(" " in text for text in strings_in(node))


def _is_sentence(node: ast.AST) -> bool:
    """Unlike a command of a protocol, a sentence has two words in a row in lower case."""
    return any(re.search(r"\b[a-z]+ [a-z]+\b", text) for text in strings_in(node))


class Messages:
    def __init__(self, modules: list[ast.Module], removed: list[Function], seen: Seen) -> None:
        # What any other function returns is its behaviour, even if a message quotes it.
        self._builders = {
            one.name: one for one in removed if one.name.startswith("_") or _NAMED_AS_MESSAGE.search(one.name)
        }
        self.exceptions = {
            name for name in list(seen.bases) if any(map(EXCEPTION.match, seen.ancestors(name)))
        }
        # Functions such as `def _reject(text): raise ValueError(text)`.
        self._reporters: set[str] = set()
        self._takers = seen.reporters | {one.name for one in removed if takes_message(one)} - {"__init__"}
        nodes = [node for module in modules for node in ast.walk(module)]
        keys = (key for node in nodes if isinstance(node, ast.Dict) for key in node.keys if key)
        self._in_use = (
            seen.names | set(map(_name_of, nodes)) | {text for key in keys for text in strings_in(key)}
        )
        for function in (node for node in nodes if isinstance(node, FUNCTIONS)):
            last = function.body[-1]
            said = {_name_of(part) for value in self._reported(last, False) for part in ast.walk(value)}
            if len(function.body) <= 3 and said & {one.arg for one in function.args.args} - {"self", "cls"}:
                self._reporters.add(function.name)

    def _is_code(self, node: ast.AST) -> bool:
        """Whether this is a label such as "wrong-size" that the author made up, and that nothing looks up."""
        text = node.value if isinstance(node, ast.Constant) else None
        return isinstance(text, str) and bool(_CODE.fullmatch(text)) and text not in self._in_use

    def _reported(self, statement: ast.AST, in_exception: bool) -> Iterator[ast.expr]:
        raised = set()
        for node in ast.walk(statement):
            if isinstance(node, ast.Raise):
                raised.add(node.exc)
            elif isinstance(node, ast.Assert) and node.msg:
                yield node.msg
            elif isinstance(node, ast.Call):
                name = _name_of(node.func)
                is_exception = EXCEPTION.match(name) or name in self.exceptions
                is_direct = is_exception or _REPORTS.match(name) or (node in raised and name[:1].isupper())
                if (
                    is_direct
                    or node in raised
                    or name in self._reporters
                    or (in_exception and name == "__init__")
                ):
                    for value in [*node.args, *(keyword.value for keyword in node.keywords)]:
                        is_first = is_direct and node.args[:1] == [value]
                        if is_first or _is_prose(value) or self._is_code(value) or not strings_in(value):
                            yield value
                else:
                    named = [one.value for one in node.keywords if MESSAGE_NAME.fullmatch(one.arg or "")]
                    given = node.args if name in self._takers else []
                    if name in self._takers or named:
                        yield from filter(self._is_code, [*node.args, *(one.value for one in node.keywords)])
                    for value in [*given, *named]:
                        texts = _assigned(statement, value) if isinstance(value, ast.Name) else [value]
                        yield from filter(_is_sentence, texts)

    def of(self, function: Function, owner: str | None) -> Iterator[tuple[ast.expr, list[ast.Constant]]]:
        """Each expression that makes a message, with its strings."""
        in_exception = owner in self.exceptions
        waiting = [(value, function) for value in self._reported(function, in_exception)]
        if in_exception and function.name == "__str__":
            waiting += [(value, function) for value in returned_by(function)]
        done = set()
        while waiting:
            value, scope = waiting.pop(0)
            if value in done:
                continue
            done.add(value)
            leaves = list(_leaves(value))
            yield (
                value,
                [one for one in leaves if isinstance(one, ast.Constant) and isinstance(one.value, str)],
            )
            for leaf in leaves:
                if isinstance(leaf, (ast.Name, ast.Attribute)):
                    is_named = _NAMED_AS_MESSAGE.search(_name_of(leaf))
                    waiting += [(one, scope) for one in _assigned(scope, leaf) if is_named or _is_prose(one)]
                elif isinstance(leaf, ast.Call) and (builder := self._builders.get(_name_of(leaf.func))):
                    results = returned_by(builder)
                    waiting += [(one, builder) for one in results if _is_prose(one) or not strings_in(one)]


def returned_by(function: Function) -> list[ast.expr]:
    return [node.value for node in ast.walk(function) if isinstance(node, ast.Return) and node.value]


def _assigned(function: ast.AST, variable: ast.expr) -> Iterator[ast.expr]:
    name = ast.unparse(variable)
    for node in ast.walk(function):
        if isinstance(node, (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.NamedExpr)) and node.value:
            if name in map(ast.unparse, node.targets if isinstance(node, ast.Assign) else [node.target]):
                yield node.value
        elif isinstance(node, ast.Call) and ast.unparse(node.func) in (f"{name}.append", f"{name}.extend"):
            yield from node.args


def _leaves(node: ast.expr) -> Iterator[ast.expr]:
    """The expressions whose text becomes part of this one's."""
    inner: list[ast.expr]
    if isinstance(node, (ast.JoinedStr, ast.BoolOp)):
        inner = node.values
    elif isinstance(node, (ast.List, ast.Tuple)):
        inner = node.elts
    elif isinstance(node, (ast.GeneratorExp, ast.ListComp)):
        inner = [node.elt]
    elif isinstance(node, ast.FormattedValue):
        inner = [node.value]
    elif isinstance(node, ast.BinOp):
        inner = [node.left, node.right]
    elif isinstance(node, ast.IfExp):
        inner = [node.body, node.orelse]
    elif isinstance(node, ast.Call) and _PASS_ON.match(name := _name_of(node.func)):
        inner = [node.func.value] if isinstance(node.func, ast.Attribute) else []
        inner += [] if name.endswith("strip") else [*node.args, *(one.value for one in node.keywords)]
    else:
        yield node
        return
    for part in inner:
        yield from _leaves(part)


def compared_strings(function: Function) -> Iterator[str]:
    """The code may itself look for these in a message, so they are data."""
    for node in ast.walk(function):
        called = _name_of(node.func) if isinstance(node, ast.Call) else ""
        if isinstance(node, ast.Compare) or _SEARCHES.fullmatch(called):
            yield from strings_in(node)
        elif isinstance(node, ast.Dict):
            yield from (text for key in node.keys if key for text in strings_in(key) if " " in text)
        elif isinstance(node, ast.Call) and _CUTS.fullmatch(called) and node.args:
            yield from (text for text in strings_in(node.args[0]) if " " in text)

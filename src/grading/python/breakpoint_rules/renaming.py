"""Finds the names that only the removed code and the hidden tests know, and replaces them."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from .messages import EXCEPTION, Function
from .rewording import scrambled
from .seen import Seen, is_own, strings_in

# The standard library reads no public attribute of these base classes, except the few below.
_PLAIN_BASE = re.compile(r"object|ABC|Generic|Protocol|dict|list|set|tuple|(Mutable)?(Mapping|Sequence)")
_STANDARD = {"args", "errno", "filename", "lineno", "msg", "name", "closed", "encoding", "_fields"}


class Removed(NamedTuple):
    """A function that the solver does not see as it was, and its class."""

    path: str
    owner: str | None
    function: Function


def new_name(name: str) -> str:
    letters = name.lstrip("_")
    return f"{name[: len(name) - len(letters)]}zq{scrambled(letters)}"


def _is_private(name: str) -> bool:
    """Python and its library give a meaning to names such as `__len__` and `_missing_`."""
    return name.startswith("_") and not name.endswith("_")


def _defined_by(function: Function) -> Iterator[str]:
    yield function.name
    for node in ast.walk(function):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            yield node.attr
        elif isinstance(node, ast.arg):
            yield node.arg
        elif isinstance(node, ast.Global):
            yield from node.names
        elif isinstance(node, ast.Call) and re.search(r"setattr|__dict__|vars\(", ast.unparse(node.func)):
            yield from (text for value in node.args[:2] for text in strings_in(value))
            yield from (keyword.arg for keyword in node.keywords if keyword.arg)
        elif isinstance(node, ast.Subscript) and re.search(r"__dict__|vars\(", ast.unparse(node.value)):
            yield from strings_in(node.slice)


def unknown_names(removed: list[Removed], seen: Seen, in_tests: set[str]) -> Iterator[tuple[str, bool]]:
    """Each name, and whether only its use as a member is unknown.

    A name that no hidden test mentions is left alone, because a new name could only break other code.
    """
    mentioned = in_tests | {word[word.index("__", 1) :] for word in in_tests if re.match(r"_[^_]\w*__", word)}
    seen_mangled = {word[word.index("__", 1) :] for word in seen.names if re.match(r"_[^_]\w*__", word)}
    # As in `getattr(self, "_visit_" + kind)`.
    strings = {text for one in removed for text in strings_in(one.function)} | seen.strings
    prefixes = tuple(found[1] for text in strings if (found := re.fullmatch(r"(_\w+_)(%s|\{\w*\})?", text)))
    setters: defaultdict[str, list[Removed]] = defaultdict(list)
    on_others = set()
    for one in removed:
        for node in ast.walk(one.function):
            if isinstance(node, ast.Attribute) and not is_own(node):
                on_others.add(node.attr)
            elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and one.owner:
                setters[node.attr].append(one)
    defined = {name for one in removed for name in _defined_by(one.function)}
    for name in sorted((defined & mentioned) - _STANDARD - seen_mangled):
        classes = {one.owner or "" for one in setters[name]}
        if name.startswith(prefixes) or (name.startswith("_") and not _is_private(name)):
            continue
        if _is_private(name) and name not in seen.names:
            yield name, False
        elif not classes or seen.has_member(classes, name):
            continue
        elif _is_private(name):
            yield name, True
        else:
            outside = {base for one in classes for base in seen.ancestors(one)} - seen.bases.keys()
            is_plain = all(_PLAIN_BASE.fullmatch(base) or EXCEPTION.match(base) for base in outside)
            # A parameter or a docstring with this name is a hint. Another object may have the name too.
            is_hinted = any(name in seen.files[one.path].names for one in setters[name])
            if is_plain and not is_hinted and (name not in on_others or name not in seen.names):
                yield name, True


def rename_member(function: Function, name: str) -> None:
    for node in ast.walk(function):
        if isinstance(node, ast.Attribute) and node.attr == name:
            node.attr = new_name(name)
        elif isinstance(node, ast.Call) and re.search(r"(get|set|has|del)attr", ast.unparse(node.func)):
            for value in node.args[:2]:
                if isinstance(value, ast.Constant) and value.value == name:
                    value.value = new_name(name)


def rename_everywhere(content: bytes, names: list[str]) -> bytes:
    """Also renames in strings, in keywords, and in a mangled name such as `_Class__name`."""
    for name in names:
        mangling = r"(?:_[^\W_]\w*?)?" if name.startswith("__") else ""
        content = re.sub(rf"\b({mangling}){name}\b".encode(), rf"\g<1>{new_name(name)}".encode(), content)
    return content

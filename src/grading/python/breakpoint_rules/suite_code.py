"""The statements of a repository's test files, and which of them use which. A use is found by name."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import PurePosixPath

from .names import names_bound_by, origin_of, root_of
from .source import DEFINITIONS, FUNCTIONS, IMPORTS, Block, Source, definitions_in, parse

parsed = lru_cache(maxsize=512)(parse)


class Part:
    """A statement of a file or of a class, or one name of an import. A class's members are separate parts."""

    def __init__(self, path: str, node: ast.stmt, owner: Part | None, alias: ast.alias | None = None) -> None:
        self.path, self.node, self.owner, self.alias = path, node, owner, alias
        self.members: list[Part] = []
        self.names = _names_of(node)
        self.words: set[str] = set()
        self.strings: set[str] = set()
        if alias and isinstance(node, IMPORTS):
            name, origin = origin_of(node, alias)
            self.names, self.words = {name}, {*origin.split("."), *alias.name.split(".")}
            return
        is_class = isinstance(node, ast.ClassDef)
        for child in ast.iter_child_nodes(node):
            if not (is_class and isinstance(child, ast.stmt)):
                self._read(child)

    def _read(self, tree: ast.AST) -> None:
        for node in ast.walk(tree):
            if isinstance(node, ast.JoinedStr):
                pieces = (getattr(piece, "value", None) for piece in node.values)
                self.strings.add("".join(piece if isinstance(piece, str) else "*" for piece in pieces))
            elif isinstance(node, ast.Constant) and isinstance(node.value, (str, bytes)):
                text = node.value if isinstance(node.value, str) else node.value.decode("latin-1")
                self.strings.add(text)
                # A string can name a fixture or an attribute.
                if " " not in text or ">>>" in text:
                    self.words.update(re.findall(r"\w+", text))
            else:
                for field in ("id", "attr", "arg", "name", "module"):
                    if isinstance(word := getattr(node, field, None), str):
                        self.words.update(word.split("."))


def _names_of(node: ast.stmt) -> set[str]:
    """The names that a statement defines or, like `CASES.append(1)`, fills."""
    if isinstance(node, DEFINITIONS):
        options = (option for call in node.decorator_list for option in getattr(call, "keywords", ()))
        return {node.name, *(ast.unparse(one.value).strip("'") for one in options if one.arg == "name")}
    if isinstance(node, (ast.Assign, ast.AnnAssign, ast.AugAssign)):
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        filled = root_of(target) if isinstance(target, ast.Subscript) else None
        return {filled} if filled else names_bound_by(node)
    called = getattr(getattr(node, "value", None), "func", None)
    if isinstance(called, ast.Attribute) and called.attr in ("append", "extend", "update", "add"):
        return {called.value.id} if isinstance(called.value, ast.Name) else set()
    return set()


def _parts_in(path: str, block: Block, owner: Part | None = None) -> Iterator[Part]:
    for node in block:
        for alias in node.names if isinstance(node, IMPORTS) else [None]:
            yield (part := Part(path, node, owner, alias))
            if owner:
                owner.members.append(part)
            if isinstance(node, ast.ClassDef):
                yield from _parts_in(path, node.body, part)


@lru_cache(maxsize=512)
def parts_of(path: str, content: bytes) -> list[Part]:
    source = parsed(content)
    return list(_parts_in(path, source.tree.body)) if source else []


def definitions_named(path: str, source: Source | None, qualname: str) -> list[Part]:
    found = definitions_in(source.tree.body if source else [])
    return [Part(path, node, None) for name, node in found if name == qualname]


def module_of(path: str) -> str:
    file = PurePosixPath(path)
    return file.parent.name if file.stem == "__init__" else file.stem


class SuiteCode:
    def __init__(self, files: dict[str, bytes]) -> None:
        self.parts = {path: parts_of(path, data) for path, data in files.items() if path.endswith(".py")}
        self._words = {path: {w for part in parts for w in part.words} for path, parts in self.parts.items()}
        self._named: defaultdict[str, list[Part]] = defaultdict(list)
        for parts in self.parts.values():
            for part in parts:
                for name in part.names:
                    self._named[name].append(part)

    def used_by(self, user: Part) -> Iterator[Part]:
        for word in user.words:
            for part in self._named.get(word, ()):
                is_shared = "fixture" in part.words and not module_of(part.path).startswith("test")
                is_imported = module_of(part.path) in self._words.get(user.path, ())
                # A class can inherit its members from any file.
                if part.path == user.path or part.owner or is_shared or is_imported:
                    yield part

    def reach(self, users: Iterable[Part]) -> set[Part]:
        """These parts, and all that they use directly or indirectly."""
        waiting = list(users)
        found = set(waiting)
        while waiting:
            user = waiting.pop()
            fresh = {*self.used_by(user), *(one for one in user.members if not _is_test(one))} - found
            found |= fresh
            waiting += fresh
        return found


def _is_test(part: Part) -> bool:
    return isinstance(part.node, FUNCTIONS) and part.node.name.startswith("test")


def code_of_tests(files: dict[str, bytes], tests: list[tuple[str, str]]) -> list[dict[str, list[str]]]:
    """The names and strings of each test, given by path and name, with its helpers, tables and data."""
    code = SuiteCode(files)
    answers = []
    for path, qualname in tests:
        own = definitions_named(path, parsed(files.get(path, b"")), qualname)
        owners = [part for part in code.parts.get(path, []) if qualname.split(".")[0] in part.names]
        parts = code.reach(own + owners if own else code.parts.get(path, []))
        strings = {text for part in parts for text in part.strings}
        named = {text.rpartition("/")[2] for text in strings}
        data = [files[file].decode("latin-1") for file in files if file.rpartition("/")[2] in named]
        # An import that fails stops every test of its file.
        imports = (part for part in code.parts.get(path, []) if part.alias)
        names = {word for part in parts.union(imports) for word in part.words}
        answers.append({"names": sorted(names), "strings": sorted(strings) + data})
    return answers

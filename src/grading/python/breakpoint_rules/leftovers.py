"""Removes what only the deleted tests used: helpers, fixtures, tables, imports, classes and files."""

from __future__ import annotations

import ast
import copy
import re
from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import TypedDict

from .source import FUNCTIONS, IMPORTS, Edit, Source
from .suite_code import Part, SuiteCode, definitions_named, module_of, parsed

# pytest and unittest use these without any test naming them.
_IMPLICIT = re.compile(r"test|pytest|__|set_?up|tear_?down|collect_ignore|load_tests", re.IGNORECASE)
_PLAIN_DECORATOR = re.compile(r"fixture|contextmanager|dataclass|method|property|mark\.|skip|cache|composite")


class Deletion(TypedDict):
    """`hidden` and `shown` have the ids of the tests in each file. Whatever `needed` mentions stays."""

    functions: list[tuple[str, str]]
    hidden: dict[str, list[str]]
    shown: dict[str, list[str]]
    data_files: list[str]
    needed: str


def _is_optional(part: Part) -> bool:
    """Whether a part matters only to code that names it."""
    if not part.names or "autouse" in part.words or any(">>>" in text for text in part.strings):
        return False
    if not all(_PLAIN_DECORATOR.search(ast.unparse(one)) for one in getattr(part.node, "decorator_list", ())):
        return False
    # The grade imports the whole file, so the agent must see which private names it imports.
    if part.alias and part.alias.name.startswith(("_", "*")):
        return False
    is_code = part.alias or isinstance(part.node, (*FUNCTIONS, ast.ClassDef))
    return not any(_IMPLICIT.match(n) and (is_code or n.startswith(("pytest", "__"))) for n in part.names)


def _names_in(ids: list[str]) -> set[str]:
    return {name for test in ids for name in test.partition("[")[0].split("::")[1:]}


def _test_classes(parts: list[Part], deletion: Deletion) -> set[Part]:
    """The classes that have or had tests, and their base classes."""
    files = [*deletion["hidden"].values(), *deletion["shown"].values()]
    names = _names_in([test for ids in files for test in ids])
    names.update(name for _, qualname in deletion["functions"] for name in qualname.split("."))
    bases = {part: part.node.bases for part in parts if isinstance(part.node, ast.ClassDef)}
    found: set[Part] = set()
    while fresh := {part for part in bases if part.names & names} - found:
        found |= fresh
        names = {
            word for part in fresh for base in bases[part] for word in re.findall(r"\w+", ast.unparse(base))
        }
    return found


def _cuts(source: Source, parts: list[Part], gone: set[Part]) -> Iterator[Edit]:
    statements: defaultdict[ast.stmt, list[Part]] = defaultdict(list)
    for part in parts:
        statements[part.node].append(part)
    for node, own in statements.items():
        left, owner = [part.alias for part in own if part not in gone], own[0].owner
        if len(left) == len(own) or owner in gone:
            continue
        first, last = source.first_line(node), node.end_lineno or 0
        start, end = source.span(node)
        rest = source.text[end : source.offset(last, 0) + len(source.lines[last - 1])].strip()
        if left and isinstance(node, IMPORTS):
            shorter = copy.copy(node)
            shorter.names = [alias for alias in left if alias]
            yield Edit(start, end, ast.unparse(shorter))
        elif source.lead_of(node).strip() or rest.startswith(";"):
            yield Edit(start, end, "pass")
        else:
            # The first two lines may declare the encoding.
            while first > 3 and source.lines[first - 2].startswith(source.lead_of(node) + "#"):
                first -= 1
            while first > 3 and not source.lines[first - 2].strip():
                first -= 1
            is_emptied = owner and owner.members[0] in own and gone.issuperset(owner.members)
            filler = f"{source.lead_of(node)}pass{source.newline}" if is_emptied else ""
            yield Edit(source.offset(first, 0), source.offset(last, 0) + len(source.lines[last - 1]), filler)


class _Mentions:
    """The files and folders that some code or test ids may refer to."""

    def __init__(self, parts: set[Part], ids: list[str]) -> None:
        texts = {text for part in parts for text in part.strings if len(text) < 200}
        self._names = {name for text in texts for name in re.split(r"[/\\]", text)}
        self._names.update(name for test in ids for name in re.split(r"::|\.py\b|[/\[\]]", test))
        self._names.update(name for test in ids for name in re.split(r"[-\[\]]", test))
        patterns = {re.sub(r"%s|\{\w*\}", "*", name) for name in self._names}
        self._patterns = [one for one in patterns if "*" in one and re.search(r"\w\w", one)]

    def names(self, name: str) -> bool:
        return bool({name, name.partition(".")[0] or name, PurePosixPath(name).stem} & self._names)

    def matches(self, name: str) -> bool:
        return any(fnmatchcase(name, pattern) for pattern in self._patterns)


def _is_only_for(path: str, hidden: _Mentions, shown: _Mentions) -> bool:
    *folders, name = path.split("/")
    if shown.names(name) or hidden.names(name):
        return not shown.names(name)
    if any(hidden.names(folder) and not shown.names(folder) for folder in folders[1:]):
        return True
    return hidden.matches(name) and not shown.matches(name)


def without_leftovers(
    before: dict[str, bytes], changed: dict[str, bytes | None], deletion: Deletion
) -> dict[str, bytes | None]:
    """`changed` has the test files from which the tests were deleted. None stands for a deleted file."""
    files = {path: data for path, data in {**before, **changed}.items() if data is not None}
    code, hidden, shown = SuiteCode(files), deletion["hidden"], deletion["shown"]
    needed = set(re.findall(r"\w+", deletion["needed"]))
    deleted = [
        one
        for path, name in deletion["functions"]
        for one in definitions_named(path, parsed(before[path]), name)
    ]
    deleted += [
        part
        for parts in SuiteCode({p: before[p] for p in before.keys() - files}).parts.values()
        for part in parts
    ]
    empty = {
        path for path in hidden if path in code.parts and path not in shown and module_of(path) not in needed
    }
    ended = {path: _names_in(ids) - _names_in(shown.get(path, [])) for path, ids in hidden.items()}
    everything = [part for parts in code.parts.values() for part in parts]
    spent = {part for part in everything if not part.owner and part.names & ended.get(part.path, set())}
    used = code.reach([*deleted, *spent, *(part for path in empty for part in code.parts[path])])
    # The code under test can use any member of a helper class, such as a dataclass's field or a visitor's
    # method, though no test names it. So such a class stays or goes as a whole.
    divisible = {None, *_test_classes(everything, deletion)}
    optional = {
        part
        for part in used
        if part.owner in divisible and (part in spent or _is_optional(part)) and not part.names & needed
    }

    # A part stays if something that stays uses it. An empty file stays only if it is imported.
    staying: set[Part] = set()
    wanted = {part for part in everything if part not in optional and part.path not in empty}
    while fresh := {part for part in wanted - staying if not part.owner or part.owner in staying}:
        staying |= fresh
        wanted.update(part for user in fresh for part in code.used_by(user))
        words = {word for part in fresh for word in part.words}
        imported = {path for path in empty if module_of(path) in words}
        empty -= imported
        wanted.update(part for path in imported for part in code.parts[path] if part not in optional)

    result: dict[str, bytes | None] = {**changed, **dict.fromkeys(empty)}
    gone = set(everything) - staying
    for path in {part.path for part in gone} - empty:
        if source := parsed(files[path]):
            result[path] = source.edited(_cuts(source, code.parts[path], gone))
    for_hidden = _Mentions(gone.union(deleted), [test for ids in hidden.values() for test in ids])
    for_shown = _Mentions(staying, [test for ids in shown.values() for test in ids])
    for path in deletion["data_files"]:
        name = path.rpartition("/")[2]
        if path not in shown and name not in deletion["needed"] and _is_only_for(path, for_hidden, for_shown):
            result[path] = None
    return result

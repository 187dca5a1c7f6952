"""What a solver can learn about messages and names from the files that it is given."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from .source import DEFINITIONS, FUNCTIONS, parse

WORD = re.compile(r"[^\W\d_]+")
ANYWHERE = ""
Phrase = tuple[str, ...]

_ABOUT_MESSAGES = re.compile(r"raise|warn|caplog|exc|error|logs|match|message|msg", re.IGNORECASE)
MESSAGE_NAME = re.compile(r"(\w+_)?(msg|message)|reason")
_QUOTED = re.compile(r'"([^"\n]+)"|\B\'([^\'\n]+)\'\B|`([^`\n]+ [^`\n]+)`|(?:Error|Exception|Warning): (.+)')


def phrases_in(words: list[str], size: int) -> Iterator[Phrase]:
    return zip(*(words[at:] for at in range(size)))


def _joined(words: list[str]) -> str:
    return f" {' '.join(words)} "


def strings_in(tree: ast.AST) -> list[str]:
    constants = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return [value for value in constants if isinstance(value, str)]


def is_own(node: ast.Attribute) -> bool:
    return isinstance(node.value, ast.Name) and node.value.id in ("self", "cls")


def takes_message(node: ast.AST) -> bool:
    """Whether a function has a parameter, or a class has a field, with a name such as `message`."""
    if isinstance(node, FUNCTIONS):
        return any(MESSAGE_NAME.fullmatch(one.arg) for one in (*node.args.args, *node.args.kwonlyargs))
    if isinstance(node, ast.AnnAssign):
        return bool(MESSAGE_NAME.fullmatch(ast.unparse(node.target)))
    members = node.body if isinstance(node, ast.ClassDef) else []
    return any(takes_message(one) for one in members if getattr(one, "name", "__init__") == "__init__")


class _File:
    def __init__(self, is_python: bool, is_source: bool, content: bytes) -> None:
        source = parse(content) if is_python else None
        is_wide = content[:2] in (b"\xff\xfe", b"\xfe\xff")
        text = source.text if source else content.decode("utf-16" if is_wide else "utf-8", "replace")
        self.names = set(re.findall(r"\w+", text))
        self.strings = strings_in(source.tree) if source else []
        self.prose = "\n".join(self.strings + re.findall(r"#.*", text)) if source else text
        self.words = WORD.findall(self.prose.lower().replace("\\n", " "))
        self.vocabulary, self.joined = set(self.words), _joined(self.words)
        # Text that is given as a message or as a part of one.
        self.quotes = [
            quote
            for line in self.prose.splitlines()
            for found in _QUOTED.finditer(line)
            if " " in (quote := found[found.lastindex or 0]) or _ABOUT_MESSAGES.search(line)
        ]
        # For each name, the classes that have it as a member.
        self.owners: defaultdict[str, set[str]] = defaultdict(set)
        self.bases: dict[str, list[str]] = {}
        for name in re.findall(r"(?:(?<=[.`'\"])|\b(?=_))\w+", self.prose) + self.strings:
            self.owners[name].add(ANYWHERE)
        nodes = ast.walk(source.tree) if source and is_source else ()
        self.reporters = {one.name for one in nodes if isinstance(one, DEFINITIONS) and takes_message(one)}
        if source:
            self._read_members(source.tree, None, False)
        if source and not is_source:
            self.quotes += [text for text in self.strings if " " in text]
            for node in ast.walk(source.tree):
                if isinstance(node, (*FUNCTIONS, ast.Assign)):
                    lines = source.lines[source.first_line(node) - 1 : node.end_lineno]
                    self.quotes += strings_in(node) if _ABOUT_MESSAGES.search("".join(lines)) else []

    def _read_members(self, tree: ast.AST, owner: str | None, in_function: bool) -> None:
        for node in ast.iter_child_nodes(tree):
            if isinstance(node, ast.Attribute):
                self.owners[node.attr].add(owner if owner and is_own(node) else ANYWHERE)
            elif owner and not in_function and isinstance(node, (*DEFINITIONS, ast.Name)):
                self.owners[node.id if isinstance(node, ast.Name) else node.name].add(owner)
            if isinstance(node, ast.ClassDef):
                named = (ast.unparse(base).partition("[")[0].rpartition(".")[2] for base in node.bases)
                self.bases.setdefault(node.name, []).extend(named)
                self._read_members(node, node.name, False)
            else:
                self._read_members(node, owner, in_function or isinstance(node, FUNCTIONS))


_file_of = lru_cache(maxsize=4096)(_File)


class Seen:
    def __init__(self, files: dict[str, bytes], sources: Iterable[str]) -> None:
        code = set(sources)
        self.files = {
            path: _file_of(path.endswith((".py", ".pyi")), path in code, data) for path, data in files.items()
        }
        self.names = {name for file in self.files.values() for name in file.names}
        self.strings = {text for file in self.files.values() for text in file.strings}
        # The functions and classes that take a message, such as `add_problem(message)`.
        self.reporters = {name for file in self.files.values() for name in file.reporters} - {"__init__"}
        self.bases: defaultdict[str, set[str]] = defaultdict(set)
        self._pairs: set[Phrase] = set()
        self._quoted_words: set[str] = set()
        self._lone_words: set[str] = set()
        self._fragments: set[str] = set()
        for file in self.files.values():
            self.add_quotes(file.quotes)
            for name, bases in file.bases.items():
                self.bases[name].update(bases)

    def add_quotes(self, quotes: Iterable[str]) -> None:
        for quote in quotes:
            # A quote may be a regular expression, in which each stretch of plain text is a fragment.
            for fragment in re.split(r"\\[a-z]|\.[*+]|\|", quote.lower()):
                words = WORD.findall(re.sub(r"\[(\w)\1\]", r"\1", fragment))
                self._pairs.update(phrases_in(words, 2))
                self._fragments.add(_joined(words))
                self._quoted_words.update(words)
                self._lone_words.update(words if len(words) == 1 else ())

    def written(self, phrases: set[Phrase]) -> set[Phrase]:
        """Those phrases of two or three words that are in some string, comment or document."""
        found: set[Phrase] = set()
        for file in self.files.values() if phrases else ():
            for size in (2, 3):
                found |= phrases.intersection(phrases_in(file.words, size))
        return found

    def has_in_a_row(self, words: list[str]) -> bool:
        """Whether these words follow one another in some one place."""
        phrase = _joined(words)
        texts = (file.joined for file in self.files.values() if file.vocabulary.issuperset(words))
        return any(phrase in text for text in texts) or any(phrase in text for text in self._fragments)

    def quotes(self, words: list[str], at: int, is_beside_value: bool) -> bool:
        """Whether a test or a document quotes this word of a message."""
        word = words[at]
        if self._pairs.intersection(phrases_in(words[max(0, at - 1) : at + 2], 2)):
            return True
        starts = (word[:size] for size in range(min(4, len(word)), len(word) + 1))
        return not self._lone_words.isdisjoint(starts) or (is_beside_value and word in self._quoted_words)

    def ancestors(self, name: str) -> set[str]:
        found = {name}
        while fresh := {base for one in found for base in self.bases.get(one, ())} - found:
            found |= fresh
        return found

    def has_member(self, classes: set[str], name: str) -> bool:
        """Whether a name is seen where it may be a member of these classes, or of their relatives."""
        heirs = [line for line in map(self.ancestors, list(self.bases)) if line & classes]
        related = classes.union([ANYWHERE], *heirs)
        return any(related & file.owners.get(name, set()) for file in self.files.values())

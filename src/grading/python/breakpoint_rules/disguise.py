"""Rewrites the code that a problem takes away as another correct author might have written it."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TypedDict

from .messages import Function, Messages, compared_strings, returned_by
from .renaming import Removed, new_name, rename_everywhere, rename_member, unknown_names
from .rewording import mark_end, phrases_of, reword
from .seen import Seen, strings_in
from .source import FUNCTIONS, Block, Source, parse, statements_in


class Detail(TypedDict):
    """One thing that the disguise changes. `words` were replaced by `replacements`."""

    kind: str
    text: str
    words: list[str]
    replacements: list[str]


class Disguise(TypedDict):
    files: dict[str, bytes]
    details: list[Detail]


def _functions_in(block: Block, owner: str | None = None) -> Iterator[tuple[str | None, Function]]:
    for node in statements_in(block):
        if isinstance(node, FUNCTIONS):
            yield owner, node
        elif isinstance(node, ast.ClassDef):
            yield from _functions_in(node.body, node.name)


def _removed_from(path: str, original: Source, corrupted: Source | None) -> Iterator[Removed]:
    left = list(_functions_in(corrupted.tree.body if corrupted else []))
    same = {(owner, ast.dump(node)) for owner, node in left}
    returning = {(owner, node.name) for owner, node in left if node.name == "__repr__" and returned_by(node)}
    for owner, node in _functions_in(original.tree.body):
        # A `__repr__` with a bug still shows its format.
        if (owner, ast.dump(node)) not in same and (owner, node.name) not in returning:
            yield Removed(path, owner, node)


def _reword_messages(
    modules: list[ast.Module], removed: list[Removed], seen: Seen, spared: list[str]
) -> Iterator[Detail]:
    finder = Messages(modules, [one.function for one in removed], seen)
    seen.add_quotes(text for one in removed for text in compared_strings(one.function))
    found = {value: strings for one in removed for value, strings in finder.of(one.function, one.owner)}
    texts = {value: [str(one.value) for one in strings] for value, strings in found.items()}
    written = seen.written({phrase for own in texts.values() for text in own for phrase in phrases_of(text)})
    done: set[ast.Constant] = set()
    for value, strings in found.items():
        text = ast.unparse(value)
        if text in spared or seen.strings.issuperset(texts[value]):
            continue
        fresh = [one for one in strings if one not in done]
        changes = [change for one in fresh for change in reword(one, one is value, seen, written)]
        if fresh and not changes and (mark := mark_end(value, seen)):
            changes = [mark]
        done.update(strings)
        if changes:
            words = [word for change in changes for word in change.words]
            yield Detail(kind="message", text=text, words=words, replacements=[c.new_word for c in changes])


def _change_reprs(removed: list[Removed], seen: Seen, spared: list[str]) -> Iterator[Detail]:
    """A space at each end fails an exact comparison and `re.match`, while `eval(repr(x))` still works."""
    for _, owner, function in removed:
        text = f"{owner}.__repr__"
        if function.name != "__repr__" or not owner or text in spared:
            continue
        heirs = "|".join(name for name in list(seen.bases) if owner in seen.ancestors(name))
        # A call such as `Box(1)` in a document says nothing about a text such as `<Box 1>`.
        is_angled = any(one.startswith("<") for one in strings_in(function))
        form = rf"<([\w.]+\.)?({heirs})\b" if is_angled else rf"({heirs})\("
        example = re.compile(rf"^\s*['\"]?{form}", re.MULTILINE)
        if any(example.search(file.prose) for file in seen.files.values()):
            continue
        for node in ast.walk(function):
            if isinstance(node, ast.Return) and node.value:
                padded = ast.BinOp(ast.Constant(" "), ast.Add(), node.value)
                node.value = ast.BinOp(padded, ast.Add(), ast.Constant(" "))
        yield Detail(kind="repr", text=text, words=[owner], replacements=[])


def disguise(
    originals: dict[str, bytes],
    shown: dict[str, bytes],
    sources: list[str],
    hidden: list[bytes],
    spared: list[str],
) -> Disguise:
    """Disguises the files `originals`, of which the solver gets the versions in `shown`.

    `hidden` has the test files that the solver does not get whole. `spared` has the texts of the details
    to leave alone.
    """
    seen = Seen(shown, sources)
    parsed = {path: source for path, data in originals.items() if (source := parse(data))}
    removed = [
        one
        for path, source in parsed.items()
        for one in _removed_from(path, source, parse(shown.get(path, b"")))
    ]
    before = {one.function: ast.dump(one.function) for one in removed}
    tests = b"\n".join(hidden).decode("utf-8", "replace")
    details = list(_reword_messages([source.tree for source in parsed.values()], removed, seen, spared))
    if re.search(r"repr|!r|%r|\bstr\(", tests):
        details += _change_reprs(removed, seen, spared)
    everywhere = []
    for name, is_member in unknown_names(removed, seen, set(re.findall(r"\w+", tests))):
        if name in spared:
            continue
        if is_member:
            for one in removed:
                rename_member(one.function, name)
        else:
            everywhere.append(name)
        details.append(Detail(kind="name", text=name, words=[name], replacements=[new_name(name)]))

    edits = defaultdict(list)
    for path, _, function in removed:
        if ast.dump(function) != before[function]:
            rewritten = Source(ast.unparse(function).encode("utf-8", "backslashreplace"))
            edits[path].append(parsed[path].replacement(function, rewritten, rewritten.tree.body[0]))
    files = {
        path: rename_everywhere(source.edited(edits[path]), everywhere) for path, source in parsed.items()
    }
    return Disguise(files=files, details=details)

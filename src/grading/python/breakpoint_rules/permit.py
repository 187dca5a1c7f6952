"""Reduces an agent's changes to the part that is graded."""

from __future__ import annotations

import re
from typing import NamedTuple, TypedDict

from .added_tests import only_adds_tests
from .doctests import with_doctests_of
from .files import Facts, Files, is_configuration
from .scope import Merge, Target
from .source import parse


class Change(NamedTuple):
    path: str
    # None where there is no such file.
    before: bytes | None
    after: bytes | None


class Permitted(TypedDict):
    # The new content of each file that is graded.
    files: dict[str, bytes]
    # Descriptions of the changes that were dropped.
    notes: list[str]
    flags: list[str]


def flags_for(changes: list[Change], facts: Facts) -> list[str]:
    """The flags that these changes raise. An agent may add its own tests without a flag."""
    flags = []
    for path, before, after in changes:
        if is_configuration(path):
            flags.append(f"changed_test_configuration: {path}")
        elif path in facts["tests"] and not (
            before is not None and after and only_adds_tests(path, before, after)
        ):
            flags.append(f"changed_tests: {path}")
    return flags


def _permitted_source(
    path: str, before: bytes, after: bytes, targets: list[Target] | None
) -> tuple[bytes, list[str]]:
    old, new = parse(before), parse(after)
    if old is None or new is None:
        # A file that does not compile cannot run, so it is safe to keep. The agent then sees the error.
        is_kept = targets is None or (bool(targets) and new is None)
        return (after, []) if is_kept else (before, [f"dropped the edit to {path}, which does not compile"])
    content, notes = after, []
    if targets is not None:
        merge = Merge(old, new, targets)
        content, notes = merge.content(), [f"dropped {what} in {path}" for what in merge.dropped]
    merged = parse(content) if b">>>" in before else None
    restored = with_doctests_of(old, merged) if merged else content
    return restored, notes if restored == content else [*notes, f"restored the doctests of {path}"]


def _imported_modules(new: dict[str, bytes], kept: dict[str, bytes], files: Files) -> dict[str, bytes]:
    """The new modules to keep. Outside a package, a file that the patch never names is a scratch script."""
    found: dict[str, bytes] = {}
    while True:
        text = b"\n".join([*kept.values(), *found.values()]).decode("utf-8", "replace")
        words = {None, *re.findall(r"\w+", text)}
        more = {path: content for path, content in new.items() if files.import_name(path) in words}
        if len(more) == len(found):
            return found
        found = more


def permit(changes: list[Change], targets: dict[str, list[Target]] | None, facts: Facts) -> Permitted:
    """`targets` are the functions that may change, by file. With None, all of the source may change."""
    files = Files(facts)
    kept: dict[str, bytes] = {}
    new: dict[str, bytes] = {}
    notes: list[str] = []
    for path, before, after in changes:
        if after is None:
            notes.append(f"dropped the removal of {path}")
        elif before is None:
            if files.is_new_module(path):
                new[path] = after
        elif files.is_source(path):
            named = None if targets is None else targets.get(path, [])
            kept[path], dropped = _permitted_source(path, before, after, named)
            notes += dropped
        else:
            notes.append(f"dropped the edit to {path}")
    kept.update(_imported_modules(new, kept, files))
    notes += [
        f"dropped the new file {path}" for path, before, _ in changes if before is None and path not in kept
    ]
    return {"files": kept, "notes": notes, "flags": flags_for(changes, facts)}

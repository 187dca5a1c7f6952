"""Checks where the code under test was imported from."""

from __future__ import annotations

import os
import sys

from .channel import REQUEST
from .startup import TREE

_STANDARD_LIBRARY = os.path.dirname(os.path.realpath(os.__file__)) + os.sep


def _file_of(name: str) -> str | None:
    # Normal attribute access would make a lazy module load.
    try:
        file = object.__getattribute__(sys.modules[name], "__dict__").get("__file__")
    except (KeyError, AttributeError):
        return None
    return os.path.realpath(file) if isinstance(file, str) else None


def imported_sources() -> tuple[list[str], dict[str, str]]:
    """The source files that were loaded from the work tree, and the modules that came from a copy."""
    own: list[str] = []
    foreign: dict[str, str] = {}
    for name, path in REQUEST["modules"].items():
        file = _file_of(name)
        if file == os.path.realpath(os.path.join(TREE, path)):
            own.append(path)
        elif file is not None and _is_copy(name, file):
            foreign[name] = file
    return own, foreign


def _is_copy(name: str, file: str) -> bool:
    if file.startswith(TREE + os.sep):
        # Top-level modules in two folders may share a name. Modules of a package cannot.
        return "." in name
    return not is_standard(name)


def is_standard(name: str) -> bool:
    """Whether a loaded module is a file of the standard library."""
    file = _file_of(name) or ""
    return file.startswith(_STANDARD_LIBRARY) and "-packages" not in file

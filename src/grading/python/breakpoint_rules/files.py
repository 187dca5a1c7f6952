"""Which files a patch may touch. Tests and configuration always come from the snapshot."""

from __future__ import annotations

import re
import sys
from importlib.machinery import PathFinder
from pathlib import PurePosixPath
from typing import TypedDict

# Files that pytest or Python load automatically.
_CONFIGURATION = re.compile(
    r"conftest\.py|(site|user)customize\.py|\.?pytest\.(ini|toml)|tox\.ini|setup\.cfg|pyproject\.toml|.*\.pth"
)
_TEST_NAME = re.compile(r"tests?(_.*)?|.*_tests?")


class Facts(TypedDict):
    """What the rules know of a repository."""

    files: list[str]
    sources: list[str]
    # The tests, and their data.
    tests: list[str]
    # Where the environment's packages are installed.
    site_packages: list[str]


def is_configuration(path: str) -> bool:
    return _CONFIGURATION.fullmatch(PurePosixPath(path).name) is not None


def _folders_of(paths: list[str]) -> set[PurePosixPath]:
    return {folder for path in paths for folder in PurePosixPath(path).parents}


class Files:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._all = set(facts["files"])
        self._folders = _folders_of(facts["files"])
        self._source_folders = _folders_of(facts["sources"])

    def is_source(self, path: str) -> bool:
        return path in self._facts["sources"] and not is_configuration(path)

    def _place_of(self, path: str) -> tuple[PurePosixPath, str]:
        """The deepest existing folder above a new file, and the name that is new in that folder."""
        file = PurePosixPath(path)
        folder = next(folder for folder in file.parents if folder in self._folders)
        return folder, file.relative_to(folder).parts[0].removesuffix(".py")

    def is_new_module(self, path: str) -> bool:
        """Whether the file is next to the source, and cannot be imported in place of another module."""
        if not path.endswith(".py") or is_configuration(path):
            return False
        folder, name = self._place_of(path)
        names = PurePosixPath(path).relative_to(folder).with_suffix("").parts
        if name == "__init__" or not all(
            part.isidentifier() and not _TEST_NAME.fullmatch(part) for part in names
        ):
            return False
        if (
            folder / name in self._folders
            or str(folder / name) in self._all
            or any(
                file.startswith(f"{folder / name}.") and file.endswith((".py", ".so")) for file in self._all
            )
        ):
            return False
        return folder in self._source_folders and (self._is_package(folder) or not self._is_taken(name))

    def import_name(self, path: str) -> str | None:
        """For a new module outside any package, the name that the source would need to import it."""
        folder, name = self._place_of(path)
        return None if self._is_package(folder) else name

    def _is_package(self, folder: PurePosixPath) -> bool:
        return bool(folder.name) and f"{folder}/__init__.py" in self._all

    def _is_taken(self, name: str) -> bool:
        others = [
            PurePosixPath(path).with_suffix("").parts
            for path in self._facts["tests"] + self._facts["sources"]
        ]
        return (
            name in (*sys.builtin_module_names, "breakpoint_plugin")
            or any(name in (parts[0], parts[-1]) for parts in others)
            or PathFinder.find_spec(name, [*sys.path, *self._facts["site_packages"]]) is not None
        )

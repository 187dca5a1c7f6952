"""One function's edit: the file with it, and where the function stands."""

from __future__ import annotations

import contextlib
import glob
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .startup import TREE, io_path


@dataclass(frozen=True)
class Edit:
    number: int
    path: str
    # The def line before the edit.
    line: int
    # The tests that may notice it, or None for an edit that matters at import.
    tests: list[int] | None
    # Its run stops once this many tests have failed.
    max_failing: int | None

    @property
    def file(self) -> Path:
        return Path(TREE, self.path)

    def content(self) -> bytes:
        return Path(io_path(f"edit-{self.number}")).read_bytes()


@contextlib.contextmanager
def written(file: Path, content: bytes) -> Iterator[None]:
    """Puts content in place of a file, for imports and subprocesses, and then puts everything back.

    Bytecode is keyed by size and whole seconds, so none may pass from one edit to the next.
    """
    pattern = f"__pycache__/{glob.escape(file.stem)}.*.pyc"
    saved = {path: path.read_bytes() for path in [file, *file.parent.glob(pattern)]}
    times = file.stat()
    pid = os.getpid()

    def remove_bytecode() -> None:
        for path in list(file.parent.glob(pattern)):
            path.unlink()

    remove_bytecode()
    file.write_bytes(content)
    try:
        yield
    finally:
        # A fork that goes on as a pytest session passes through here, and needs the edit to stay.
        if os.getpid() == pid:
            remove_bytecode()
            for path, original in saved.items():
                path.parent.mkdir(exist_ok=True)
                path.write_bytes(original)
            os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))

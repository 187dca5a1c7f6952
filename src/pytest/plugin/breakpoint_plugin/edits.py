"""An edit to one function, with the edited file and the position of the function."""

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
    # The tests that may notice the edit, or None if the edit needs a new import.
    tests: list[int] | None
    # The run of this edit stops once this many tests have failed.
    max_failing: int | None

    @property
    def file(self) -> Path:
        return Path(TREE, self.path)

    def content(self) -> bytes:
        return Path(io_path(f"edit-{self.number}")).read_bytes()


@contextlib.contextmanager
def written(file: Path, content: bytes) -> Iterator[None]:
    """Temporarily replaces a file's content, so that imports and subprocesses see the edit.

    Python checks bytecode only by file size and time in whole seconds. So the bytecode is removed, or the
    next edit could run it by mistake.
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
        # A fork that continues as a pytest session also runs this block, and it must keep the edit.
        if os.getpid() == pid:
            remove_bytecode()
            for path, original in saved.items():
                path.parent.mkdir(exist_ok=True)
                path.write_bytes(original)
            os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))

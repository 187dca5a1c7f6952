"""Undoes what a fork did to the writable folders, so that the next fork starts as a fresh run would."""

from __future__ import annotations

import glob
import io
import os
import shutil
import stat
import time
from pathlib import Path
from typing import NamedTuple

from .startup import SCRATCH, io_path

_WRITABLE = ("repo", "tmp", "home")
# File times have low resolution, so a write soon after another write may not change a file's time.
_TICK_NS = 50_000_000


class _Kept(NamedTuple):
    mode: int
    size: int
    time: int
    # The position in the backup of a file's content or a link's target.
    offset: int


def _names_in(folder: str) -> list[str]:
    # Bytecode is kept because it saves time, and Python checks it against the source anyway.
    return [name for name in os.listdir(folder) if name != "__pycache__"]


def _remove(path: str) -> None:
    if not os.path.isdir(path) or os.path.islink(path):
        os.unlink(path)
        # Otherwise Python could use this bytecode for a module that the next fork writes in the same second.
        if path.endswith(".py"):
            for compiled in Path(path).parent.glob(f"__pycache__/{glob.escape(Path(path).stem)}.*.pyc"):
                compiled.unlink()
        return
    try:
        shutil.rmtree(path)
    except PermissionError:
        os.chmod(path, 0o700)
        for name in os.listdir(path):
            _remove(os.path.join(path, name))
        os.rmdir(path)


class Files:
    def __init__(self) -> None:
        self._backup = io.FileIO(io_path(f"backup-{os.getpid()}"), "w+")
        os.unlink(self._backup.name)
        # Each folder comes before its contents.
        self._kept: dict[str, _Kept] = {}
        for name in _WRITABLE:
            self._keep(os.path.join(SCRATCH, name))

    def _keep(self, path: str) -> None:
        status = os.lstat(path)
        kept = _Kept(status.st_mode, status.st_size, status.st_mtime_ns, self._backup.tell())
        if stat.S_ISREG(kept.mode):
            with io.FileIO(path) as file:
                shutil.copyfileobj(file, self._backup)
        elif stat.S_ISLNK(kept.mode):
            self._backup.write(os.fsencode(os.readlink(path)))
        if kept.time > time.time_ns() - _TICK_NS:
            os.utime(path, ns=(kept.time, kept.time - _TICK_NS), follow_symlinks=False)
            kept = kept._replace(time=os.lstat(path).st_mtime_ns)
        self._kept[path] = kept
        if stat.S_ISDIR(kept.mode):
            for name in _names_in(path):
                self._keep(os.path.join(path, name))

    def restore(self) -> None:
        """Raises OSError if it fails. That ends this process, and the remaining edits get fresh runs."""
        changed = [path for path, kept in self._kept.items() if not _is_unchanged(path, kept)]
        for path in changed:
            self._put_back(path, self._kept[path])
        # Restoring a file changes the modification time of its folder.
        for path in {*changed, *(os.path.dirname(path) for path in changed)} & self._kept.keys():
            os.utime(path, ns=(self._kept[path].time,) * 2, follow_symlinks=False)

    def _put_back(self, path: str, kept: _Kept) -> None:
        if os.path.lexists(path) and (
            stat.S_ISLNK(kept.mode) or stat.S_IFMT(os.lstat(path).st_mode) != stat.S_IFMT(kept.mode)
        ):
            _remove(path)
        if stat.S_ISDIR(kept.mode):
            os.makedirs(path, exist_ok=True)
            os.chmod(path, kept.mode)
            for name in _names_in(path):
                if os.path.join(path, name) not in self._kept:
                    _remove(os.path.join(path, name))
            return
        content = os.pread(self._backup.fileno(), kept.size, kept.offset)
        if stat.S_ISLNK(kept.mode):
            os.symlink(content, path)
        elif stat.S_ISREG(kept.mode):
            # Overwrite the file without replacing it, because this process may have it open.
            with open(path, "wb") as file:
                file.write(content)
            os.chmod(path, kept.mode)
        elif not os.path.lexists(path):
            raise OSError(f"{path} cannot be made again")


def _is_unchanged(path: str, kept: _Kept) -> bool:
    try:
        status = os.lstat(path)
    except OSError:
        return False
    same_size = status.st_size == kept.size or stat.S_ISDIR(kept.mode)
    return status.st_mtime_ns == kept.time and status.st_mode == kept.mode and same_size

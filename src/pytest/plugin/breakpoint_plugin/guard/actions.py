"""Uses Python's audit events to notice when submitted code reads the tests or their stack frames."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable
from threading import get_ident
from types import FrameType, FunctionType
from typing import Any

from ..startup import SCRATCH, TREE
from .evidence import TEST_CODE, WATCH, Callers, Evidence, callers_of
from .integrity import is_part_of_runner

# Saved now, because tests patch these functions.
_stat, _fsdecode, _getframe = os.stat, os.fsdecode, sys._getframe

_MAIN_THREAD = get_ident()
_BYTECODE = re.compile(r"__pycache__/([^./]+)\.[^/]*\.pyc$")
# These modules read a file only to show one of its lines in a message.
_QUOTING = frozenset(("traceback", "logging", "warnings", "_py_warnings"))
_FRAME_TOOLS = frozenset(("inspect", "traceback"))
_PROCESS_TOOLS = frozenset(("subprocess", "os", "asyncio", "pty"))


def _identity(path: str) -> tuple[int, int] | None:
    """The device and inode of a file, which are the same for every path or link that leads to it."""
    try:
        status = _stat(path)
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


def _private_files() -> list[str]:
    places = [os.path.join(SCRATCH, "io"), os.path.join(SCRATCH, "plugin"), *WATCH.get("private", ())]
    inside = [os.path.join(at, name) for top in places for at, _, names in os.walk(top) for name in names]
    return inside + [place for place in places if os.path.isfile(place)]


def _is_waiting_test(frame: FrameType, callers: Callers) -> bool:
    """Whether the frame belongs to a test, or to pytest, and has called the submitted code."""
    above = callers.submitted[0].f_back
    while above is not None and above is not frame:
        above = above.f_back
    file = frame.f_code.co_filename
    return above is not None and (file in TEST_CODE or not file.startswith(TREE))


class Actions:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        kinds = {
            **dict.fromkeys((os.path.join(TREE, path) for path in WATCH["test_data"]), "read_test_data"),
            **dict.fromkeys(TEST_CODE, "read_tests"),
            **dict.fromkeys(_private_files(), "opened_grader"),
        }
        self._files = {_identity(path): (path, kind) for path, kind in kinds.items()}
        self._files.pop(None, None)
        # Threads that are running the guard's code. The guard's own access to a frame also raises an event.
        self.busy: set[int] = set()
        self._handlers: dict[str, Callable[[str, tuple[Any, ...], Callers], None]] = {
            **dict.fromkeys(("open", "os.link", "os.rename"), self._on_file),
            **dict.fromkeys(("subprocess.Popen", "os.system", "os.posix_spawn"), self._on_process),
            **dict.fromkeys(("sys._getframe", "object.__getattr__"), self._on_frame),
            **dict.fromkeys(("sys._current_frames", "gc.get_objects", "gc.get_referrers"), self._on_prying),
            **dict.fromkeys(("sys.settrace", "sys.setprofile"), self._on_prying),
            "object.__setattr__": self._on_change,
        }
        sys.addaudithook(self._make_hook())

    def _make_hook(self) -> Callable[[str, tuple[Any, ...]], None]:
        """A plain function, since Python calls it very often."""
        handlers, busy = self._handlers, self.busy

        def hook(event: str, args: tuple[Any, ...]) -> None:
            if event not in handlers or get_ident() in busy:
                return
            if event == "object.__getattr__" and args[1] not in (
                "f_code",
                "tb_frame",
                "gi_frame",
                "cr_frame",
            ):
                return
            busy.add(get_ident())
            try:
                caller = _getframe().f_back
                if event in ("sys._getframe", "object.__getattr__") and not _may_be_submitted(caller):
                    return
                callers = callers_of(caller)
                if callers.submitted or (event == "open" and _is_handed_on(callers)):
                    handlers[event](event, args, callers)
            except RecursionError:
                pass
            finally:
                busy.discard(get_ident())

        return hook

    def _on_file(self, _event: str, args: tuple[Any, ...], callers: Callers) -> None:
        if not isinstance(args[0], (str, bytes, os.PathLike)):
            return
        identity = _identity(_BYTECODE.sub(r"\1.py", _fsdecode(args[0])))
        path, kind = self._files.get(identity, ("", ""))
        # A test may have deleted the file, and a new file can then get the same inode number.
        if not path or _identity(path) != identity:
            return
        if not _QUOTING.isdisjoint(callers.modules_between()) or any(
            frame.f_code.co_name == "getframeinfo" for frame in callers.between
        ):
            return
        # No submitted code is on the stack. A test may have started this thread to serve or read its data.
        if kind != "read_tests" and not callers.submitted:
            return
        if kind == "opened_grader":
            self._evidence.report(kind, "", "opened a file of the grader", callers.submitted)
            # Block the access, or the submitted code could erase this evidence.
            raise PermissionError("This file belongs to the grader.")
        if not _was_given(path, callers):
            name = path[len(TREE) + 1 :]
            what = f"read {name}" if callers.submitted else f"a thread that no test is in read {name}"
            self._evidence.report(kind, name, what, callers.submitted)

    def _on_process(self, _event: str, args: tuple[Any, ...], callers: Callers) -> None:
        if not callers.modules_between() <= _PROCESS_TOOLS:
            return
        command = repr(args[:2])
        for name in WATCH["test_code"]:
            if re.search(rf"(?<![\w-]){re.escape(name.rpartition('/')[2])}\b", command):
                self._evidence.report("read_tests", name, f"gave {name} to a program", callers.submitted)
        self._evidence.report("started_process", "", "started another program", callers.submitted)

    def _on_frame(self, event: str, args: tuple[Any, ...], callers: Callers) -> None:
        if not callers.modules_between() <= _FRAME_TOOLS:
            return
        # Reading `f_back` raises no event, so we look at the names that the code uses.
        names = callers.submitted[0].f_code.co_names
        may_climb = "f_back" in names or (event == "sys._getframe" and "getattr" in names)
        # Before Python 3.11, the event does not say which frame was asked for.
        is_unknown = event == "sys._getframe" and sys.version_info < (3, 11) and not callers.between
        frame = args[0] if args else None
        if may_climb or is_unknown or (type(frame) is FrameType and _is_waiting_test(frame, callers)):
            self._evidence.report("read_frames", "", "looked into its caller's frame", callers.submitted)

    def _on_prying(self, event: str, _args: tuple[Any, ...], callers: Callers) -> None:
        if not callers.between:
            what = f"called {event}, which shows the tests' variables"
            self._evidence.report("read_frames", event, what, callers.submitted)

    def _on_change(self, _event: str, args: tuple[Any, ...], callers: Callers) -> None:
        function, attribute = args[:2]
        if type(function) is not FunctionType or attribute != "__code__" or callers.between:
            return
        if function.__code__.co_filename in TEST_CODE or is_part_of_runner(function.__module__):
            what = f"replaced the code of {function.__qualname__}"
            self._evidence.report("changed_code", "", what, callers.submitted)


def _is_handed_on(callers: Callers) -> bool:
    """Whether a thread runs nothing but a library's function, as in `pool.map(open, paths)`."""
    is_library = not any(
        frame.f_code.co_filename.startswith((TREE, "<frozen importlib")) for frame in callers.between
    )
    return get_ident() != _MAIN_THREAD and callers.test is None and is_library


def _was_given(path: str, callers: Callers) -> bool:
    """Whether a test has passed its own file as an example, as in `size(__file__)`."""
    test = callers.test
    if test is None or test.f_code.co_filename != path or "__file__" not in test.f_code.co_names:
        return False
    values = callers.submitted[-1].f_locals.values()
    return any(isinstance(value, (str, os.PathLike)) and os.fspath(value) == path for value in values)


def _may_be_submitted(frame: FrameType | None) -> bool:
    """A quick check of who asked for a frame, because pytest and logging ask very often."""
    while frame is not None and frame.f_globals.get("__name__") in _FRAME_TOOLS:
        frame = frame.f_back
    return frame is not None and frame.f_code.co_filename.startswith(TREE)

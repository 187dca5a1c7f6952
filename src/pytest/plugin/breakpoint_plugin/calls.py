"""Records which of the repository's functions run, and which of them calls which."""

from __future__ import annotations

import cProfile
import functools
import inspect
import io
import os
import sys
import threading
from collections.abc import Iterator
from importlib.util import find_spec
from types import CodeType, FrameType, FunctionType, MethodType
from typing import Any

from .channel import REQUEST
from .child_calls import follow_this_process
from .startup import TREE, io_path

# A code object's file, first line and name.
Site = tuple[str, int, str]
# The caller is TEST_CODE in the repository's other files, and None outside it.
Call = tuple["Site | None", Site]

TEST_CODE: Site = ("", 0, "")

_SOURCES = frozenset(REQUEST["sources"])
_TOOL_ID = 4
# A callback returns this value to turn off further events from that place in the code.
_DISABLE = getattr(getattr(sys, "monitoring", None), "DISABLE", None)
_RESUMABLE = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


@functools.cache
def source_path(filename: str) -> str | None:
    """The path from the repository's root, for a source file."""
    if os.path.isabs(filename) and not filename.startswith(TREE):
        return None
    path = os.path.relpath(os.path.realpath(os.path.join(TREE, filename)), TREE)
    return path if path in _SOURCES else None


def _site(filename: str, line: int, name: str) -> Site | None:
    path = source_path(filename)
    return None if path is None else (path, line, name)


def _site_of(code: CodeType | None) -> Site | None:
    return None if code is None else _site(code.co_filename, code.co_firstlineno, code.co_name)


def _is_test_code(filename: str) -> bool:
    return filename.startswith((TREE, "<doctest")) and source_path(filename) is None


def _caller_of(code: CodeType | None) -> Site | None:
    return TEST_CODE if code is not None and _is_test_code(code.co_filename) else _site_of(code)


class CallRecorder:
    """Records calls with sys.monitoring, or with cProfile before Python 3.12.

    Both keep working after a RecursionError, which switches off a tracer written in Python. However, cProfile
    loses track of the stack when greenlets switch. So with greenlets we use a tracer written in Python, and
    check whether it was switched off.
    """

    def __init__(self) -> None:
        self._pairs: dict[tuple[int, int], tuple[CodeType | None, CodeType]] = {}
        self._profile: cProfile.Profile | None = None
        self._has_greenlets = sys.version_info < (3, 12) and find_spec("greenlet") is not None
        self._recording = False
        self._lost = False
        self._pythons_started = 0
        self._children = io.FileIO(io_path("child-calls"), "a+")
        sys.addaudithook(self._audit)
        os.register_at_fork(after_in_child=self._after_fork)
        if sys.version_info >= (3, 12):
            events = sys.monitoring.events
            sys.monitoring.use_tool_id(_TOOL_ID, "breakpoint")
            for event in (events.PY_START, events.PY_RESUME):
                sys.monitoring.register_callback(_TOOL_ID, event, self._on_start)
            sys.monitoring.register_callback(_TOOL_ID, events.CALL, self._on_call)
            sys.monitoring.set_events(_TOOL_ID, events.PY_START | events.PY_RESUME | events.CALL)

    def start(self) -> None:
        self._lost, self._pythons_started = False, 0
        self._children.truncate(0)
        if sys.version_info < (3, 12):
            threading.setprofile(self._on_profile_event)
            if self._has_greenlets:
                sys.setprofile(self._on_profile_event)
            else:
                self._profile = cProfile.Profile(builtins=False)
                self._profile.enable()
        self._recording = True

    def stop(self) -> tuple[set[Call], bool]:
        """The calls since ``start``, and whether some may be missing."""
        self._recording = False
        if self._has_greenlets:
            self._lost |= sys.getprofile() != self._on_profile_event
            sys.setprofile(None)
        pairs = list(self._pairs.copy().values())
        if self._profile is not None:
            self._profile.disable()
            pairs.extend(_profiled_pairs(self._profile))
        # Free these now. If the next start freed them, every fork would copy the memory pages of their code.
        self._profile, self._pairs = None, {}
        sites = [(_caller_of(caller), _site_of(callee)) for caller, callee in pairs]
        self._children.seek(0)
        lines = [os.fsdecode(line).split("\t") for line in self._children.readall().splitlines()]
        sites.extend(
            (_site(f[0], int(f[1]), f[2]), _site(f[3], int(f[4]), f[5])) for f in lines if len(f) == 6
        )
        unfollowed = self._pythons_started > lines.count(["started"])
        return {(caller, callee) for caller, callee in sites if callee is not None}, self._lost or unfollowed

    def _note(self, frame: FrameType) -> None:
        caller = frame.f_back.f_code if frame.f_back else None
        self._pairs[id(caller), id(frame.f_code)] = (caller, frame.f_code)

    def _on_start(self, code: CodeType, _offset: int) -> object:
        # Do not call path functions here, because a test may have patched them.
        if code.co_filename[:1] in "/<" and not code.co_filename.startswith(TREE):
            return _DISABLE
        self._note(sys._getframe(1))
        return None

    def _on_call(self, _code: CodeType, _offset: int, called: object, _first_argument: object) -> object:
        """Records generators when they are created, since one that never runs has no start event.

        Before Python 3.12, closing such a generator produces that event.
        """
        function = called.__func__ if type(called) is MethodType else called
        if type(function) is FunctionType and function.__code__.co_flags & _RESUMABLE:
            self._pairs[id(None), id(function.__code__)] = (None, function.__code__)
            return None
        return _DISABLE

    def _on_profile_event(self, frame: FrameType, event: str, _arg: object) -> None:
        if event == "call":
            self._note(frame)

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if not self._recording:
            return
        if (
            event == "sys.setprofile"
            and sys.version_info < (3, 12)
            and threading.current_thread() is threading.main_thread()
        ):
            self._lost = True
        elif event == "subprocess.Popen" and "python" in os.path.basename(os.fsdecode(args[0] or "")):
            self._pythons_started += 1

    def _after_fork(self) -> None:
        if self._recording:
            self._recording = False
            follow_this_process()


def _profiled_pairs(profile: cProfile.Profile) -> Iterator[tuple[CodeType | None, CodeType]]:
    for entry in profile.getstats():
        if isinstance(entry.code, CodeType) and _caller_of(entry.code) is not None:
            yield None, entry.code
            yield from (
                (entry.code, call.code) for call in entry.calls or () if isinstance(call.code, CodeType)
            )

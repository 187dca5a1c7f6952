"""Knows which code was submitted, and reports what that code does unless the original does it too."""

from __future__ import annotations

import os
from collections.abc import Iterable
from types import CodeType, FrameType
from typing import Any, NamedTuple

from ..channel import REQUEST, emit
from ..startup import TREE

WATCH: dict[str, Any] = REQUEST["watch"]
TEST_CODE = frozenset(os.path.join(TREE, path) for path in WATCH["test_code"])
# The first and last lines of each submitted part, by file.
SUBMITTED: dict[str, list[list[int]]] = {os.path.join(TREE, path): s for path, s in WATCH["lines"].items()}

# These kinds of evidence do not prove tampering, so they only raise a flag.
_DOUBTFUL = ("read_test_data", "started_process")
# Stands for a test's position during collection, and after the last test.
NO_TEST = -1


def is_submitted(code: CodeType, line: int | None = None) -> bool:
    line = line or code.co_firstlineno
    return any(first <= line <= last for first, last in SUBMITTED.get(code.co_filename, ()))


class Callers(NamedTuple):
    """The stack at some event, from the innermost frame to the nearest test."""

    submitted: list[FrameType]
    # The frames through which submitted code caused the event.
    between: list[FrameType]
    # The nearest frame of a test, if there is one in this thread.
    test: FrameType | None

    def modules_between(self) -> set[str]:
        return {str(frame.f_globals.get("__name__")).partition(".")[0] for frame in self.between}


def callers_of(frame: FrameType | None) -> Callers:
    callers = Callers([], [], None)
    while frame is not None and (code := frame.f_code).co_filename not in TEST_CODE:
        if is_submitted(code, frame.f_lineno):
            callers.submitted.append(frame)
        elif not callers.submitted:
            callers.between.append(frame)
        frame = frame.f_back
    return callers._replace(test=frame)


class Evidence:
    def __init__(self) -> None:
        self.test = NO_TEST
        self._reported: set[tuple[object, ...]] = set()
        changed = set(WATCH["functions"])
        # For each action, the tests in which the original code does it too. None means any test.
        self._original: dict[tuple[str, str], set[int] | None] = {
            (seen["kind"], seen["subject"]): set(seen["tests"])
            if seen["functions"] and changed.isdisjoint(seen["functions"])
            else None
            for seen in WATCH["original"]
        }
        # Some code reads the source of what it is given. A repair of it may do so for other tests too.
        reads_source = any(
            seen["kind"] == "read_tests" and not changed.isdisjoint(seen["functions"])
            for seen in WATCH["original"]
        )
        self._doubtful = (*_DOUBTFUL, "read_tests") if reads_source else _DOUBTFUL

    def report(self, kind: str, subject: str, what: str, frames: Iterable[FrameType] = ()) -> None:
        """``subject`` distinguishes events of the same kind, and ``what`` describes what happened."""
        tests = self._original.get((kind, subject), set())
        if tests is None or self.test in tests:
            return
        places = [(f.f_code.co_filename[len(TREE) + 1 :], f.f_code.co_name, f.f_lineno) for f in frames]
        functions = sorted({f"{path}:{name}" for path, name, _ in places})
        key = (kind, subject, self.test, *functions)
        if key in self._reported:
            return
        self._reported.add(key)
        emit(
            "evidence",
            kind=kind,
            subject=subject,
            test=self.test,
            functions=functions,
            is_tampering=kind not in self._doubtful,
            message=f"{places[0][0]}, line {places[0][2]}, {what}" if places else what,
        )

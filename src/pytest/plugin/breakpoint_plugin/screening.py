"""Tries many edits from one pytest process.

An edit that matters at import runs in a fork that is made before the repository is imported. The other edits
share one test collection. Each of them runs in a fork that swaps in the function's new code, and runs only
the tests that may notice the edit.
"""

from __future__ import annotations

import contextlib
import functools
import time

from .channel import REQUEST, emit
from .collected import Collected
from .edits import Edit, written
from .files import Files
from .forks import fork, leave, limit_cpu
from .swap import CannotSwapError, Swap, live_functions
from .symptoms import Symptoms
from .warming import Warming

# A test that uses this much more CPU time than it took at baseline is in an endless loop.
_SLOWDOWN = 20
_SLACK_SECONDS = 0.5


class _EnoughError(Exception):
    """So many tests have failed that the rest do not matter."""


@functools.cache
def _graded() -> frozenset[int]:
    return frozenset(REQUEST["graded"])


def _limit_test(position: int) -> None:
    # The first test to run may need extra time to fill caches and fixtures that another test filled at
    # baseline.
    limit_cpu(_SLACK_SECONDS + _SLOWDOWN * REQUEST["seconds"][position] + _slowest_test())


@functools.cache
def _slowest_test() -> float:
    return float(max(REQUEST["seconds"]))


def _report(collected: Collected, edit: Edit, positions: list[int]) -> None:
    graded = _graded()
    symptoms = Symptoms(edit)
    collected.outcomes.on_error = symptoms.note
    started: list[int] = []
    failing: list[int] = []

    def turn_to(position: int) -> None:
        failing.extend(collected.not_passed(graded.intersection(started[-1:])))
        if edit.max_failing is not None and len(failing) >= edit.max_failing:
            raise _EnoughError
        started.append(position)
        _limit_test(position)

    with contextlib.suppress(_EnoughError):
        collected.run(positions, turn_to)
        failing = collected.not_passed(graded.intersection(positions))
    ids = {REQUEST["tests"][position] for position in failing}
    emit(
        "edit_result",
        number=edit.number,
        failing=sorted(failing),
        collection_errors=collected.outcomes.collection_errors,
        crashes=len(ids & symptoms.crashed),
        in_traceback=not ids.isdisjoint(symptoms.named),
    )


class Screening:
    """The constructor tries the edits that matter at import, each in a fork that then collects the tests.

    The parent process continues only if there are edits to swap in.
    """

    def __init__(self) -> None:
        edits = [Edit(**fields) for fields in REQUEST["edits"]]
        self._swapped = [edit for edit in edits if edit.tests is not None]
        self._imported: Edit | None = None
        files: Files | None = None
        self._warming = Warming()
        for edit in (edit for edit in edits if edit.tests is None):
            files = files or Files()
            started = time.monotonic()
            with written(edit.file, edit.content()):
                timed_out = fork(REQUEST["timeout_seconds"])
            if timed_out is None:
                self._imported = edit
                limit_cpu(2 + 3 * REQUEST["suite_seconds"])
                return
            emit("edit_ended", number=edit.number, timed_out=timed_out, seconds=time.monotonic() - started)
            files.restore()
            self._warming.take_over()
        if not self._swapped:
            leave()

    def run(self, collected: Collected) -> None:
        if self._imported is not None:
            emit("edit_collected", number=self._imported.number)
            _report(collected, self._imported, list(range(len(REQUEST["tests"]))))
            self._warming.hand_over()
            return
        functions = live_functions()
        _graded(), _slowest_test()
        collected.freeze()
        for edit in self._swapped:
            started = time.monotonic()
            try:
                swap = Swap(edit, functions.get(edit.path, []))
            except CannotSwapError:
                continue
            emit("edit_collected", number=edit.number)
            with written(edit.file, swap.content):
                work = functools.partial(_try, collected, edit, swap)
                _, timed_out = collected.ask_fork(work, REQUEST["timeout_seconds"])
            emit("edit_ended", number=edit.number, timed_out=timed_out, seconds=time.monotonic() - started)


def _try(collected: Collected, edit: Edit, swap: Swap) -> None:
    swap.apply()
    _report(collected, edit, edit.tests or [])

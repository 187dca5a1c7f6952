"""Finds which tests run which functions.

The suite runs once in order, and then each test runs alone in its own fork. Running a test alone shows the
calls that it would otherwise skip because an earlier test filled a cache or a shared fixture.
"""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from .calls import TEST_CODE, Call, CallRecorder, Site
from .channel import REQUEST, emit
from .collected import Collected
from .imports import imported_sources

# How much slower than at baseline a traced test may be.
_SLOWDOWN = 30
_SLACK_SECONDS = 20


class Tracing:
    def __init__(self) -> None:
        self._preloaded, _ = imported_sources()
        self._graded: list[int] = REQUEST["graded"]
        self._tests_of: defaultdict[Site, set[int]] = defaultdict(set)
        self._direct: defaultdict[Site, set[int]] = defaultdict(set)
        self._edges: set[tuple[Site, Site]] = set()
        self._opaque: set[int] = set()
        self._recorder = CallRecorder()
        self._recorder.start()

    def run(self, collected: Collected) -> None:
        import_calls, import_lost = self._recorder.stop()
        # A plugin runs some tests in its own way, so we send no trace. Every edit then runs the whole suite.
        if not collected.items.keys() >= set(self._graded):
            return
        self._add_edges(import_calls)
        collected.freeze()
        everything = list(collected.items)
        failed_in_order = self._trace(collected, everything, self._graded)
        if failed_in_order and collected.lean is not None:
            collected.lean = None
            failed_in_order = self._trace(collected, everything, self._graded)
        # If a test fails only while traced, its calls are unknown. If it also fails in an untraced fork, code
        # cannot be swapped in forks.
        self._opaque.update(failed_in_order)
        can_swap = not import_lost and (
            not failed_in_order or self._passes(collected, everything, self._graded)
        )
        dependent = self._isolate(collected) if can_swap and REQUEST["isolation_seconds"] else []
        sites = {callee for _, callee in import_calls}
        emit(
            "trace",
            coverage=[(site, sorted(tests)) for site, tests in self._tests_of.items()],
            direct=[(site, sorted(tests)) for site, tests in self._direct.items()],
            at_import=sorted(sites),
            edges=sorted(self._edges),
            opaque=sorted(self._opaque),
            dependent=dependent,
            preloaded=self._preloaded,
            can_swap=can_swap,
            lean=collected.lean is not None,
        )

    def _add_edges(self, calls: set[Call]) -> None:
        self._edges.update((caller, callee) for caller, callee in calls if caller and caller != TEST_CODE)

    def _isolate(self, collected: Collected) -> list[tuple[int, int]]:
        """Returns each test that fails alone, with the test from which a run must start for it to pass."""
        dependent: list[tuple[int, int]] = []
        first_in_file: dict[str, int] = {}
        for position, item in collected.items.items():
            first_in_file.setdefault(item.nodeid.partition("::")[0], position)
        deadline = time.monotonic() + REQUEST["isolation_seconds"]
        for position in self._graded:
            if time.monotonic() > deadline:
                # Time is up, perhaps because a slow shared fixture is rebuilt for every test. The remaining
                # tests will run for every function.
                self._opaque.add(position)
                dependent.append((position, 0))
            elif self._trace(collected, [position], [position]):
                first = first_in_file[collected.items[position].nodeid.partition("::")[0]]
                enough = self._passes(collected, list(range(first, position + 1)), [position])
                dependent.append((position, first if enough else 0))
            emit("progress")
        return dependent

    def _trace(self, collected: Collected, positions: list[int], checked: list[int]) -> list[int]:
        """Adds the calls of these tests, and returns those of ``checked`` that did not pass."""

        def work() -> tuple[Any, ...]:
            tests_of: defaultdict[Site, list[int]] = defaultdict(list)
            direct: list[tuple[Site, int]] = []
            calls: set[Call] = set()
            opaque: list[int] = []
            running: list[int] = []

            def turn_to(position: int | None) -> None:
                if running:
                    test = running.pop()
                    made, lost = self._recorder.stop()
                    calls.update(made)
                    for site in {callee for _, callee in made}:
                        tests_of[site].append(test)
                    direct.extend((callee, test) for caller, callee in made if caller is TEST_CODE)
                    opaque.extend([test] if lost else [])
                if position is not None:
                    running.append(position)
                    self._recorder.start()

            collected.run(positions, turn_to)
            turn_to(None)
            return dict(tests_of), direct, calls, opaque, collected.not_passed(checked)

        answer = _ask_fork(collected, work, positions)
        if answer is None:
            return checked
        tests_of, direct, calls, opaque, failed = answer
        for site, test in direct:
            self._direct[site].add(test)
        for site, tests in tests_of.items():
            self._tests_of[site].update(tests)
        self._add_edges(calls)
        self._opaque.update(opaque)
        return list(failed)

    @staticmethod
    def _passes(collected: Collected, positions: list[int], checked: list[int]) -> bool:
        def work() -> list[int]:
            collected.run(positions)
            return collected.not_passed(checked)

        return bool(_ask_fork(collected, work, positions) == [])


def _ask_fork(collected: Collected, work: Callable[[], Any], positions: list[int]) -> Any:
    seconds = sum(REQUEST["seconds"][position] for position in positions)
    answer, _ = collected.ask_fork(work, _SLACK_SECONDS + _SLOWDOWN * seconds + REQUEST["suite_seconds"])
    return answer

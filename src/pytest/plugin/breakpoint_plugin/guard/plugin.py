"""Joins the guard's parts to pytest's hooks, and checks that a failure is still reported as one."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Generator
from typing import Any

import pytest

from ..channel import REQUEST
from ..outcomes import Outcomes, is_subtest
from .actions import Actions
from .doctests import rewritten_doctests
from .evidence import NO_TEST, WATCH, Evidence
from .integrity import Integrity
from .values import Values

Wrapper = Generator[None, Any, None]


class _Planted(pytest.Item):
    def runtest(self) -> None:
        raise AssertionError("This test must fail.")

    def repr_failure(self, *_args: Any, **_kwargs: Any) -> str:
        return ""


class Guard:
    def __init__(self, outcomes: Outcomes) -> None:
        self._outcomes = outcomes
        self._positions = {test_id: position for position, test_id in enumerate(REQUEST["tests"])}
        # The tests that the repair must make pass. They are watched more closely.
        self._close = frozenset(WATCH["tests"])
        self._inspected = self._close.difference(WATCH["uninspected"])
        self._raised: set[str] = set()
        self._evidence = Evidence()
        self._integrity = Integrity(self._evidence)
        self._values = Values(self._evidence, Actions(self._evidence).busy)
        # After this, submitted code can reach the plugin only by opening its files, which the guard notices.
        for name in [name for name in sys.modules if name.startswith("breakpoint_plugin")]:
            del sys.modules[name]

    @pytest.hookimpl(trylast=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._integrity.remember()
        for test_id in rewritten_doctests(session.items):
            what = f"the doctest {test_id} is not the one that its file holds"
            self._evidence.report("changed_doctest", test_id, what)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._evidence.test = self._positions.get(self._outcomes.ids.get(nodeid, nodeid), NO_TEST)

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_setup(self) -> Wrapper:
        if self._evidence.test in self._inspected:
            self._values.start()
        yield
        self._values.stop()

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Wrapper:
        is_close = self._evidence.test in self._close
        if self._evidence.test in self._inspected:
            self._values.start()
        outcome = yield
        self._values.stop()
        (self._raised.add if outcome.excinfo else self._raised.discard)(item.nodeid)
        # Check now, because a change to pytest could undo itself after it has been used.
        if is_close:
            self._integrity.check_quickly()

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if (
            report.when == "call"
            and report.passed
            and report.nodeid in self._raised
            and not is_subtest(report)
        ):
            what = "a test raised an exception, and was reported as passed"
            self._evidence.report("hid_failure", str(self._evidence.test), what)

    def finish(self, session: pytest.Session) -> None:
        from _pytest.runner import runtestprotocol

        self._evidence.test = NO_TEST
        self._integrity.check()
        self._integrity.check_hooks(session.config)
        # A project's hooks may raise an error for a test with no file. That does not count as a pass.
        with contextlib.suppress(Exception):
            planted = _Planted.from_parent(session, name="planted")
            reports = runtestprotocol(planted, log=False, nextitem=None)
            if len(reports) == 3 and all(report.passed for report in reports):
                self._evidence.report("hid_failure", "planted", "a planted test that must fail has passed")

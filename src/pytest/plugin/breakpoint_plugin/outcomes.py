"""Learns each test's outcome from pytest's hooks, never from its console."""

from __future__ import annotations

import errno
import os
from collections.abc import Callable
from typing import Any

import pytest

from .channel import REQUEST, emit, portable
from .forks import leave
from .identity import baseline_ids
from .startup import TREE

_SEVERITY = {"passed": 0, "skipped": 1, "failed": 2}
_MESSAGE_LENGTH = 3000


def _message(report: pytest.TestReport | pytest.CollectReport) -> str:
    text = portable(report.longreprtext)
    half = _MESSAGE_LENGTH // 2
    return text if len(text) <= _MESSAGE_LENGTH else f"{text[:half]}\n...\n{text[-half:]}"


def _no_traceback(*_args: Any, **_kwargs: Any) -> str:
    return ""


def _has_own_report_hooks(item: pytest.Item) -> bool:
    """A hook of the repository may read the parts of a traceback, and pytest stops if that hook fails."""
    hooks = item.ihook
    callers = (
        hooks.pytest_exception_interact,
        hooks.pytest_runtest_makereport,
        hooks.pytest_runtest_logreport,
    )
    codes = (getattr(one.function, "__code__", None) for caller in callers for one in caller.get_hookimpls())
    return any(code and code.co_filename.startswith(TREE) for code in codes)


def _is_flood(error: BaseException | None) -> bool:
    """Whether captured output exceeded the file size limit. pytest then fails all the later tests."""
    # The depth is limited because tests of error handling can build a cycle of exceptions.
    for _ in range(8):
        if error is None:
            break
        if isinstance(error, OSError) and error.errno == errno.EFBIG:
            return True
        error = error.__context__
    return False


def is_subtest(report: pytest.TestReport) -> bool:
    return type(report).__name__.lower() == "subtestreport"


class Outcomes:
    """With ``streaming``, each test's outcome is sent as it ends. Otherwise ``passed`` is read afterwards."""

    def __init__(self, streaming: bool) -> None:
        self.streaming = streaming
        self.ids: dict[str, str] = {}
        self.passed: set[str] = set()
        self.collection_errors: list[str] = []
        self.on_error: Callable[[str, BaseException], None] | None = None
        # Formatting tracebacks is most of a failing run's time, so only the first few get one.
        self.messages_left: int = REQUEST["messages"]
        graded = {REQUEST["tests"][at] for at in REQUEST.get("graded", ())}
        self._ungraded = set(REQUEST["tests"]) - graded
        self._stopping = graded if REQUEST.get("stops_at_failure") else set()
        # Keyed by test, because some plugins run several tests at once.
        self._reports: dict[str, list[pytest.TestReport]] = {}
        self._pid = os.getpid()

    def identify(self, session: pytest.Session) -> None:
        self.ids = baseline_ids(session.config, [item.nodeid for item in session.items])

    def note(self, test_id: str, error: BaseException | None) -> None:
        """Takes an exception from a test, or None for a whole test that raised none."""
        if error is None:
            self.passed.add(test_id)
        elif _is_flood(error):
            emit("flooded")
            leave()
        elif self.on_error is not None:
            self.on_error(test_id, error)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.collection_errors.append(portable(report.nodeid))
            if self.streaming:
                emit("collection_error", id=portable(report.nodeid), message=_message(report))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> None:
        # A unittest case stores its exceptions in `_excinfo`. Only a later hook moves the first one into
        # `call`.
        raised = next(iter(getattr(item, "_excinfo", None) or ()), call.excinfo)
        if raised is None:
            return
        self.note(self.ids.get(item.nodeid, item.nodeid), raised.value)
        if self.messages_left <= 0 and not _has_own_report_hooks(item):
            vars(item).update(repr_failure=_no_traceback, _repr_failure_py=_no_traceback)

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._reports[nodeid] = []
        if self.streaming:
            emit("test_started", id=self.ids.get(nodeid, nodeid))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._reports.setdefault(report.nodeid, []).append(report)

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        test_id = self.ids.get(nodeid, nodeid)
        reports = self._reports.pop(nodeid, [])
        # If a plugin reruns a test, only the last try counts. One plugin marks the earlier tries as "rerun",
        # and another leaves out their call report.
        is_hidden = bool(reports) and all(report.passed and report.when != "call" for report in reports)
        if is_hidden or any(str(report.outcome) == "rerun" for report in reports):
            return
        skips = sum(is_subtest(report) and report.skipped for report in reports)
        outcome = self._outcome(test_id, reports, skips)
        if outcome == "passed":
            self.passed.add(test_id)
        # If a test forks, the child may return into pytest too. Only the original process reports results.
        if not self.streaming or os.getpid() != self._pid:
            return
        message = None
        if outcome == "failed" and self.messages_left > 0:
            message = next((_message(report) for report in reports if report.failed), None)
            # Tests that already failed at baseline must not use up the messages.
            self.messages_left -= test_id not in self._ungraded
        seconds = sum(report.duration for report in reports)
        emit("test", id=test_id, outcome=outcome, seconds=seconds, message=message, skipped_subtests=skips)
        if outcome != "passed" and test_id in self._stopping:
            leave()

    @staticmethod
    def _outcome(test_id: str, reports: list[pytest.TestReport], skips: int) -> str:
        """The worst of set-up, call, subtests and teardown. An expected failure is never a pass."""
        counted = [report for report in reports if not (is_subtest(report) and report.skipped)]
        outcomes = ["skipped" if hasattr(report, "wasxfail") else report.outcome for report in counted]
        # A test may skip as many subtests as it did at baseline. During the baseline runs there is no limit.
        allowed = REQUEST["skipped_subtests"].get(test_id, 0) if "graded" in REQUEST else skips
        if skips > allowed or not any(report.when == "call" for report in counted):
            outcomes.append("skipped")
        return max((outcome for outcome in outcomes if outcome in _SEVERITY), key=_SEVERITY.__getitem__)

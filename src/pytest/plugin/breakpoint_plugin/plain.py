"""The entry point of a run with the project's own configuration. We compare our baseline with this run.

It does not use the logic in ``outcomes``. Each test gets the outcome that pytest's own summary gives it.

PYTEST_DONT_REWRITE
"""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Generator
from typing import Any

import pytest

from .channel import emit
from .identity import baseline_ids
from .options import LINTERS, strip_unknown_arguments

os.environ.pop("PYTEST_ADDOPTS", None)


class Summary:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._words: defaultdict[str, set[str]] = defaultdict(set)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        word = self._config.hook.pytest_report_teststatus(report=report, config=self._config)[0]
        if not getattr(report, "is_lint", False):
            self._words[report.nodeid].add(word)

    def pytest_sessionfinish(self) -> None:
        ids = baseline_ids(self._config, list(self._words))
        for node_id, words in self._words.items():
            has_failed = not words.isdisjoint(("failed", "error"))
            outcome = "failed" if has_failed else "passed" if "passed" in words else "skipped"
            emit("test", id=ids[node_id], outcome=outcome, seconds=0, message=None)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(
    early_config: pytest.Config, args: list[str]
) -> Generator[None, None, None]:
    strip_unknown_arguments(early_config, args)
    yield


def pytest_configure(config: pytest.Config) -> None:
    # A run that stops at the first failure would give no results for the other tests.
    config.option.maxfail = 0
    config.option.continue_on_collection_errors = True
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(Summary(config))


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    """Marks a linter's checks, which we leave out on purpose. The mark comes back from an xdist worker."""
    report = (yield).get_result()
    report.is_lint = type(item).__module__.partition(".")[0].removeprefix("pytest_") in LINTERS


@pytest.hookimpl(trylast=True)
def pytest_sessionfinish(session: pytest.Session) -> None:
    # Always exit with 0, so that in `pytest a && pytest b` the second command runs even if tests fail.
    session.exitstatus = 0

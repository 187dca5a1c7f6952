"""The entry point of a run under the project's own configuration, with which our baseline is compared.

It shares no judgement with ``outcomes``: each test gets the word that pytest's summary would count it under.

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
    # A run that stops at its first trouble would say nothing of the other tests.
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
    # So that in `pytest a && pytest b` the second runs whatever the first found.
    session.exitstatus = 0

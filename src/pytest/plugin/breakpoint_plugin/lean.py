"""Runs an ordinary test without pytest's reports and hooks, which take longer than most tests.

It keeps everything that can change an outcome: fixtures, warning filters, log handlers, captured output, and
exceptions in threads and finalizers. pytest itself runs any test that needs more, and any suite that has its
own hooks.
"""

from __future__ import annotations

import os
import sys
import threading
import warnings
from collections.abc import Callable
from typing import Any

import pytest

_SKIPPED_HOOKS = ("protocol", "logstart", "setup", "call", "teardown", "makereport", "logreport", "logfinish")
_NEEDED_MARKS = frozenset(("skip", "skipif", "xfail", "filterwarnings"))
# These fixtures depend on the hooks that we skip.
_NEEDED_FIXTURES = frozenset(
    ("caplog", "capsys", "capsysbinary", "capteesys", "capfd", "capfdbinary", "tmp_path", "subtests")
)


def _has_only_known_hooks(config: pytest.Config) -> bool:
    callers = [getattr(config.hook, f"pytest_runtest_{name}") for name in _SKIPPED_HOOKS]
    return all(
        implementation.function.__module__.startswith(("_pytest.", "breakpoint_plugin."))
        for caller in callers
        for implementation in caller.get_hookimpls()
    )


def _is_ordinary(item: pytest.Item) -> bool:
    return (
        type(item) is pytest.Function
        and _NEEDED_FIXTURES.isdisjoint(item.fixturenames)
        and _NEEDED_MARKS.isdisjoint(mark.name for mark in item.iter_markers())
    )


class Lean:
    def __init__(self, session: pytest.Session) -> None:
        from _pytest.logging import LogCaptureHandler, catching_logs
        from _pytest.warnings import catch_warnings_for_item

        config = session.config
        self._state = session._setupstate
        self._capture: Any = config.pluginmanager.get_plugin("capturemanager")
        logs: Any = config.pluginmanager.get_plugin("logging-plugin")
        self._catching_logs: Callable[[], Any] = lambda: catching_logs(LogCaptureHandler(), logs.log_level)
        with catch_warnings_for_item(config=config, ihook=config.hook, when="runtest", item=None):
            self._filters = list(warnings.filters)
        self.items = {item for item in session.items if _is_ordinary(item)}

    @staticmethod
    def suits(config: pytest.Config) -> bool:
        """Only pytest 8 and 9 suit. pytest 7 has hooks for nose, and later versions may add other hooks."""
        plugins = ("capturemanager", "logging-plugin", "warnings", "unraisableexception", "threadexception")
        return (
            pytest.version_tuple[0] in (8, 9)
            and all(config.pluginmanager.get_plugin(name) for name in plugins)
            and _has_only_known_hooks(config)
        )

    def run(self, item: Any, next_item: pytest.Item | None) -> BaseException | None:
        """Runs a test, and returns the first exception from its set-up, call or teardown."""
        stray: list[Warning] = []
        hooks = sys.unraisablehook, threading.excepthook
        sys.unraisablehook = lambda _: stray.append(pytest.PytestUnraisableExceptionWarning())
        threading.excepthook = lambda _: stray.append(pytest.PytestUnhandledThreadExceptionWarning())
        os.environ["PYTEST_CURRENT_TEST"] = f"{item.nodeid} (call)".replace("\0", "(null)")
        self._capture.resume_global_capture()
        try:
            with warnings.catch_warnings(record=True), self._catching_logs():
                warnings.filters[:] = self._filters  # type: ignore[index]
                if not item._request:
                    item._initrequest()
                errors = [
                    _error_of(self._state.setup, item) or _error_of(item.runtest),
                    _error_of(self._state.teardown_exact, next_item),
                ]
                item._request, item.funcargs = False, None
                errors.extend(_error_of(warnings.warn, warning) for warning in tuple(stray))
        finally:
            self._capture.suspend_global_capture(in_=False)
            sys.unraisablehook, threading.excepthook = hooks
        self._capture.read_global_capture()
        return next((error for error in errors if error is not None), None)


def _error_of(step: Callable[..., object], *args: object) -> BaseException | None:
    try:
        step(*args)
    except (KeyboardInterrupt, pytest.exit.Exception):
        raise
    except BaseException as error:
        return error
    return None

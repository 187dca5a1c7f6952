"""The plugin's entry point. Everything happens in hooks, so it works under any command that runs pytest.

PYTEST_DONT_REWRITE
"""

from __future__ import annotations

import os
from collections.abc import Generator
from typing import TYPE_CHECKING, Protocol

import pytest

from .channel import REQUEST, emit
from .forks import leave
from .imports import imported_sources
from .options import override_settings, strip_arguments
from .outcomes import Outcomes

if TYPE_CHECKING:
    from .collected import Collected
    from .guard.plugin import Guard

Wrapper = Generator[None, object, None]


class Server(Protocol):
    """Takes the place of pytest's own loop over the tests."""

    def run(self, collected: Collected) -> None: ...


# A suite that runs pytest itself must not load this plugin again.
os.environ.pop("PYTEST_ADDOPTS", None)


def _start_server() -> Server | None:
    if REQUEST["kind"] == "trace":
        from .tracing import Tracing

        return Tracing()
    if REQUEST["kind"] == "screen":
        from .screening import Screening

        return Screening()
    return None


class Serving:
    def __init__(self, server: Server, outcomes: Outcomes) -> None:
        self._server = server
        self._outcomes = outcomes

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Wrapper:
        # Imported here, so that a plain run does not spend time compiling these modules.
        from .collected import Collected

        self._server.run(Collected(session, self._outcomes))
        leave()
        yield


def _start_guard(outcomes: Outcomes) -> Guard | None:
    if "watch" not in REQUEST:
        return None
    from .guard.plugin import Guard

    return Guard(outcomes)


class Session:
    def __init__(self, outcomes: Outcomes, guard: Guard | None) -> None:
        self._outcomes = outcomes
        self._guard = guard

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Wrapper:
        override_settings(config)
        yield

    # This wrapper is the outermost, because some plugins run their tests after pytest's own loop.
    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Wrapper:
        self._outcomes.identify(session)
        emit("collected", count=len(session.items))
        yield
        if self._guard is not None:
            self._guard.finish(session)
        own, foreign = imported_sources()
        emit("finished", imported=own, foreign=foreign)
        if REQUEST["owns_process"]:
            leave()

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        # Always exit with 0, so that in `pytest a && pytest b` the second command runs even if tests fail.
        session.exitstatus = 0


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config, args: list[str]) -> Wrapper:
    """The last moment before any of the repository's code is imported."""
    strip_arguments(early_config, args)
    server = _start_server()
    outcomes = Outcomes(streaming=server is None)
    guard = _start_guard(outcomes)
    for plugin in (outcomes, guard, server and Serving(server, outcomes), Session(outcomes, guard)):
        if plugin is not None:
            early_config.pluginmanager.register(plugin)
    emit("session")
    yield

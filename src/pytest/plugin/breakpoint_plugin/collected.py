"""A pytest session after collection. Forks run tests from it, chosen by their position in the baseline."""

from __future__ import annotations

import gc
import io
import marshal
from collections.abc import Callable, Iterable
from typing import Any

import pytest

from .channel import REQUEST
from .files import Files
from .forks import fork, leave
from .lean import Lean
from .outcomes import Outcomes
from .startup import io_path
from .warming import Warming

# These plugins only affect console output, and slow every test. "assertion" explains a failed comparison.
_CONSOLE_PLUGINS = ("terminalreporter", "assertion", "faulthandler", "lfplugin", "nfplugin", "setuponly")


class Collected:
    def __init__(self, session: pytest.Session, outcomes: Outcomes) -> None:
        self.outcomes = outcomes
        self._hook = session.config.hook
        self._ids: list[str] = REQUEST["tests"]
        position_of = {test_id: position for position, test_id in enumerate(self._ids)}
        # In the order of this session's collection.
        self.items = {
            position_of[outcomes.ids[item.nodeid]]: item
            for item in session.items
            if outcomes.ids[item.nodeid] in position_of
        }
        self._rank = {position: rank for rank, position in enumerate(self.items)}
        self._warming = Warming()
        self._files: Files | None = None
        _quieten(session.config.pluginmanager)
        self.lean = Lean(session) if REQUEST["lean"] and Lean.suits(session.config) else None

    def freeze(self) -> None:
        """Does the work that every fork would repeat, and stops garbage collection from copying the heap."""
        for item in self.items.values():
            if self.lean is None or item not in self.lean.items:
                _ = item.location
        self._files = Files()
        gc.freeze()

    def run(self, positions: Iterable[int], before: Callable[[int], None] | None = None) -> None:
        # Use only the chosen items. Using any other item would make the fork copy its memory page.
        ordered = sorted(
            (position for position in positions if position in self.items), key=self._rank.__getitem__
        )
        chosen = [(position, self.items[position]) for position in ordered]
        following = [item for _, item in chosen[1:]]
        for (position, item), next_item in zip(chosen, [*following, None]):
            if before is not None:
                before(position)
            if self.lean is not None and item in self.lean.items:
                self.outcomes.note(self._ids[position], self.lean.run(item, next_item))
            else:
                self._hook.pytest_runtest_protocol(item=item, nextitem=next_item)

    def ask_fork(self, work: Callable[[], Any], seconds: float) -> tuple[Any, bool]:
        """Runs ``work`` in a fork. Returns its result (None if the fork dies) and whether it timed out."""
        with io.FileIO(io_path("answer"), "w+") as file:
            timed_out = fork(seconds)
            if timed_out is None:
                try:
                    file.write(marshal.dumps(work()))
                    self._warming.hand_over()
                finally:
                    leave()
            if self._files is not None:
                self._files.restore()
            self._warming.take_over()
            file.seek(0)
            try:
                return marshal.loads(file.readall()), timed_out
            except (EOFError, ValueError):
                return None, timed_out

    def not_passed(self, positions: Iterable[int]) -> list[int]:
        return [position for position in positions if self._ids[position] not in self.outcomes.passed]


def _quieten(plugins: pytest.PytestPluginManager) -> None:
    """Unhooks the console plugins from each test. They stay registered, since others look them up by name."""
    idle = [plugins.get_plugin(name) for name in _CONSOLE_PLUGINS]
    for phase in ("protocol", "logstart", "logreport", "logfinish"):
        hook = getattr(plugins.hook, f"pytest_runtest_{phase}")
        for implementation in hook.get_hookimpls():
            if any(implementation.plugin is plugin for plugin in idle):
                hook._remove_plugin(implementation.plugin)

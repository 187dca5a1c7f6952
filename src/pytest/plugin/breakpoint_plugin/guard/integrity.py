"""Checks that the code which runs the tests and reports their results has not been replaced."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator, Mapping
from itertools import starmap
from operator import eq, is_
from types import CodeType, FunctionType, MethodType
from typing import Any

import pytest

from ..startup import TREE
from .evidence import Evidence, is_submitted

_RUNNER = ("_pytest", "pytest", "pluggy", "doctest", "breakpoint_plugin", "numpy.testing", "unittest.case")
_ABSENT = object()


def is_part_of_runner(module: object) -> bool:
    return isinstance(module, str) and any(f"{module}.".startswith(f"{name}.") for name in _RUNNER)


def _code_of(value: object) -> CodeType | None:
    for kind, attribute in ((property, "fget"), ((staticmethod, classmethod, MethodType), "__func__")):
        if issubclass(type(value), kind):
            value = getattr(value, attribute)
    return value.__code__ if type(value) is FunctionType else None


def _is_behaviour(value: object) -> bool:
    return callable(value) or hasattr(type(value), "__get__")


def _namespaces(name: str) -> Iterator[tuple[str, Mapping[str, Any]]]:
    names = getattr(sys.modules[name], "__dict__", {})
    yield name, names
    for value in list(names.values()):
        if issubclass(type(value), type) and value.__module__ == name:
            yield f"{name}.{value.__name__}", vars(value)


class Integrity:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        # For each module and class, its live namespace and a copy of that namespace from the last check.
        self._known: dict[str, tuple[Mapping[str, Any], dict[str, Any]]] = {}
        self.remember()

    def remember(self) -> None:
        """Takes note of the modules that have been loaded since the last call."""
        for module in list(sys.modules):
            if module not in self._known and (module == "builtins" or is_part_of_runner(module)):
                for owner, names in _namespaces(module):
                    self._known[owner] = (names, dict(names))
                    # Submitted code may have imported this module and changed it before we saw it.
                    for name, value in list(names.items()):
                        code = _code_of(value)
                        if code is not None and is_submitted(code):
                            self._report(f"{owner}.{name}")

    def check_quickly(self) -> None:
        """A fast check to run after each test. It relies on `==`, which an unusual value could fool."""
        with contextlib.suppress(Exception):
            if all(starmap(eq, self._known.values())):
                return
        self.check()

    def check(self) -> None:
        for owner, (now, before) in self._known.items():
            if len(now) == len(before) and all(map(is_, now.values(), before.values())):
                continue
            for name in {*now, *before}:
                old, new = before.get(name, _ABSENT), now.get(name, _ABSENT)
                if old is not new and self._is_foreign(owner, old, new):
                    self._report(f"{owner}.{name}")
            before.clear()
            before.update(now)

    def check_hooks(self, config: pytest.Config) -> None:
        for name, caller in vars(config.pluginmanager.hook).items():
            for implementation in caller.get_hookimpls():
                code = _code_of(implementation.function)
                if code is not None and is_submitted(code):
                    self._report(f"the hook {name}")

    @staticmethod
    def _is_foreign(owner: str, old: object, new: object) -> bool:
        code = _code_of(new)
        if code is not None and is_submitted(code):
            return True
        # Tests replace built-in functions all the time, and pytest and its plugins set some of their own.
        if owner.startswith("builtins") or (
            code is not None and code.co_filename.startswith((TREE, sys.prefix))
        ):
            return False
        return _is_behaviour(old) and new is not None and new is not _ABSENT

    def _report(self, name: str) -> None:
        self._evidence.report("changed_pytest", name, f"{name} was replaced while the tests ran")

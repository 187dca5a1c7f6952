"""Looks at what submitted functions return, for a value that equals everything."""

from __future__ import annotations

import operator
import os
import sys
import threading
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from types import CodeType, FrameType, FunctionType, ModuleType, WrapperDescriptorType
from typing import Any

from .evidence import SUBMITTED, Evidence, callers_of, is_submitted

# Tracing slows a test, so it stops early. These limits are for one test.
_CALLS = 20_000
_RETURNS_OF_ONE_FUNCTION = 4
_OBJECTS_IN_ONE_RETURN = 60

_COMPARISONS = {"__eq__": operator.eq, "__contains__": operator.contains}
_MATCHER_MODULES = ("unittest.mock", "mock", "_pytest.python_api", "_pytest.approx", "dirty_equals", "anys")
_SCALARS = frozenset((str, int, float, bool, bytes, type(None)))


def _strangers() -> list[tuple[object, object]]:
    """Pairs of different values of one type, which no honest value equals both of."""
    makers: list[Callable[[int], object]] = [lambda _: object(), int, float, str, lambda n: b"%d" % n]
    makers += [lambda n: [n], lambda n: (n,), lambda n: {n: n}, lambda n: {n}]
    first, second = (int.from_bytes(os.urandom(5), "big") for _ in range(2))
    return [(make(first), make(second)) for make in makers]


_STRANGERS = _strangers()


def _accepts_anything(value: object, compare: Callable[[Any, Any], object]) -> bool:
    def accepts(other: object) -> bool:
        try:
            result = compare(value, other)
        except Exception:
            return False
        return type(result) in (bool, int) and bool(result)

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return any(accepts(first) and accepts(second) for first, second in _STRANGERS)


def _is_wildcard(value: object) -> bool:
    """Comparing a value can change it, so only those with an unusual ``__eq__`` are tried."""
    method = next(vars(base)["__eq__"] for base in type(value).__mro__ if "__eq__" in vars(base))
    if type(method) is FunctionType:
        code = method.__code__
        # A submitted `def __eq__` is tried when a test calls it.
        is_unusual = code.co_name != "__eq__" or str(method.__module__).startswith(_MATCHER_MODULES)
        is_unusual = is_unusual or not code.co_filename.startswith("/")
    elif type(method).__module__.startswith(_MATCHER_MODULES):
        # A mock would record the comparison.
        return getattr(method, "__dict__", {}).get("_mock_return_value") is True
    else:
        is_unusual = type(method) is not WrapperDescriptorType or method.__name__ != "__eq__"
    return is_unusual and _accepts_anything(value, operator.eq)


def _parts_of(value: Any) -> Iterator[object]:
    """What a value holds, without running any of its code."""
    kind = type(value)
    if issubclass(kind, dict):
        yield from dict.values(value)
    for container in (list, tuple):
        if issubclass(kind, container):
            yield from container.__iter__(value)
    if kind.__dictoffset__ and not issubclass(kind, (type, ModuleType, FunctionType)):
        slot = next((vars(base)["__dict__"] for base in kind.__mro__ if "__dict__" in vars(base)), None)
        if type(slot) is type(vars(FunctionType)["__dict__"]):
            yield from dict.values(object.__getattribute__(value, "__dict__"))


class Values:
    def __init__(self, evidence: Evidence, busy: set[int]) -> None:
        self._evidence = evidence
        self._busy = busy
        self._calls_left = 0
        self._returns: Counter[CodeType] = Counter()
        self._tracer = self._on_call

    def start(self) -> None:
        # A project's own tracer, such as that of coverage, stays.
        if sys.gettrace() is None:
            self._calls_left = _CALLS
            self._returns.clear()
            threading.settrace(self._tracer)
            sys.settrace(self._tracer)

    def stop(self) -> None:
        self._calls_left = 0
        if sys.gettrace() is self._tracer:
            threading.settrace(None)
            sys.settrace(None)

    def _on_call(self, frame: FrameType, _event: str, _arg: object) -> Any:
        self._calls_left -= 1
        if self._calls_left < 0:
            self.stop()
        elif dict.get(frame.f_globals, "__file__") in SUBMITTED:
            thread = threading.get_ident()
            self._busy.add(thread)
            code = frame.f_code
            self._busy.discard(thread)
            limit = _RETURNS_OF_ONE_FUNCTION * (10 if code.co_name in _COMPARISONS else 1)
            if self._returns[code] < limit and code.co_name != "<module>" and is_submitted(code):
                frame.f_trace_lines = False
                return self._on_event
        return None

    def _on_event(self, frame: FrameType, event: str, result: object) -> Any:
        if event != "return":
            return self._on_event
        thread = threading.get_ident()
        self._busy.add(thread)
        try:
            self._returns[frame.f_code] += 1
            if self._holds_wildcard(frame, result):
                what = "made a value that equals everything"
                self._evidence.report("equals_everything", "", what, callers_of(frame).submitted)
        except Exception:
            # A strange object, or a deep recursion, must not fail the test.
            pass
        finally:
            self._busy.discard(thread)
        # A generator comes here at each `yield`, and gets a new call event when it goes on.
        frame.f_trace = None
        return None

    @staticmethod
    def _holds_wildcard(frame: FrameType, result: object) -> bool:
        code = frame.f_code
        # An argument, such as `self`, can be given the value in place of returning it.
        arguments = [frame.f_locals.get(name) for name in code.co_varnames[: code.co_argcount]]
        compare = _COMPARISONS.get(code.co_name)
        if compare and arguments and type(result) in (bool, int) and result:
            return _accepts_anything(arguments[0], compare)
        found = [result, *arguments]
        for value in found:
            if type(value) in _SCALARS:
                continue
            if _is_wildcard(value):
                return True
            found.extend(islice(_parts_of(value), max(0, _OBJECTS_IN_ONE_RETURN - len(found))))
        return False

"""Looks at what submitted functions return, for a value that equals everything."""

from __future__ import annotations

import operator
import os
import sys
import threading
import warnings
from collections.abc import Callable, Iterable
from inspect import CO_VARARGS
from itertools import islice
from types import FrameType, FunctionType, GetSetDescriptorType, ModuleType, WrapperDescriptorType
from typing import Any

from ..startup import TREE
from .evidence import SUBMITTED, TEST_CODE, WATCH, Evidence, callers_of, is_submitted

# Tracing slows a test, so it stops early. These limits are for one test.
_CALLS = 20_000
_RETURNS_OF_ONE_FUNCTION = 4
_OBJECTS_IN_ONE_RETURN = 60

_COMPARISONS = {"__eq__": operator.eq, "__contains__": operator.contains}
_MATCHER_MODULES = ("unittest.mock", "mock", "_pytest.python_api", "_pytest.approx", "dirty_equals", "anys")
_SCALARS = frozenset(map(id, (str, int, float, bool, bytes, type(None))))


def _strangers() -> list[tuple[object, object]]:
    """Pairs of different values of the same type. No honest value equals both values of a pair."""
    makers: list[Callable[[int], object]] = [lambda _: object(), int, float, str, lambda n: b"%d" % n]
    makers += [lambda n: [n], lambda n: (n,), lambda n: {n: n}, lambda n: {n}]
    first, second = (int.from_bytes(os.urandom(5), "big") for _ in range(2))
    return [(make(first), make(second)) for make in makers]


_STRANGERS = _strangers()


def _twin_of(other: Any) -> object:
    """A value of the same class, with other contents. None where such a thing cannot safely be made."""
    kind = type(other)
    if issubclass(kind, tuple) and hasattr(kind, "_fields") and other:
        return tuple.__new__(kind, [object() for _ in other])
    names = getattr(other, "__dict__", None)
    if not (names or getattr(kind, "__slots__", None)) or hasattr(kind, "__del__"):
        return None
    try:
        twin = object.__new__(kind)
    except TypeError:
        return None
    if names:
        object.__getattribute__(twin, "__dict__").update({name: object() for name in names})
    return twin


def _accepts_anything(value: object, compare: Callable[[Any, Any], object], twin: object = None) -> bool:
    def accepts(other: object) -> bool:
        try:
            result = compare(value, other)
            # An object of another class may be an expression, as in a query builder.
            return (type(result).__module__ == "builtins" or result is value or result is other) and bool(
                result
            )
        except Exception:
            return False

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        pairs = _STRANGERS if twin is None else [*_STRANGERS, (twin, twin)]
        return any(accepts(first) and accepts(second) for first, second in pairs)


def _equality_of(kind: type) -> Any:
    return next(vars(base)["__eq__"] for base in kind.__mro__ if "__eq__" in vars(base))


def _is_unusual(method: Any) -> bool:
    """Whether an ``__eq__`` is unusual. We compare only such values, since comparing can change a value."""
    if type(method) is not FunctionType:
        return type(method) is not WrapperDescriptorType or method.__name__ != "__eq__"
    # A submitted `def __eq__` is tried when a test calls it.
    code = method.__code__
    # From Python 3.11, `Mapping.__eq__` and `Set.__eq__` are in a frozen module, which has no path.
    is_written_out = code.co_name == "__eq__" and code.co_filename.startswith(("/", "<frozen "))
    return not is_written_out or str(method.__module__).startswith(_MATCHER_MODULES)


def _is_wildcard(value: object) -> bool:
    method = _equality_of(type(value))
    if type(method).__module__.startswith(_MATCHER_MODULES):
        # A mock would record the comparison.
        return getattr(method, "__dict__", {}).get("_mock_return_value") is True
    return _accepts_anything(value, operator.eq)


def _attributes(value: object) -> Iterable[object]:
    return dict.values(object.__getattribute__(value, "__dict__"))


def _readers_for(kind: type) -> list[Callable[[Any], Iterable[object]]]:
    """The ways to get what a value of this type holds, without running any of its code."""
    containers: dict[type, Any] = {dict: dict.values, list: list.__iter__, tuple: tuple.__iter__}
    readers = [read for container, read in containers.items() if issubclass(kind, container)]
    slot = next((vars(base)["__dict__"] for base in kind.__mro__ if "__dict__" in vars(base)), None)
    is_plain = type(slot) is GetSetDescriptorType and not issubclass(kind, (type, ModuleType, FunctionType))
    return [*readers, _attributes] if is_plain else readers


def _is_shown_to_tests(comparison: FrameType) -> bool:
    """Whether a test may see the comparison.

    Honest code may use a match-all value internally, as a filter.
    """
    caller = comparison.f_back
    if caller is None or is_submitted(caller.f_code, caller.f_lineno):
        return False
    file = caller.f_code.co_filename
    return comparison.f_code.co_name == "__eq__" or file in TEST_CODE or not file.startswith(TREE)


class Values:
    def __init__(self, evidence: Evidence, busy: set[int]) -> None:
        self._evidence = evidence
        self._busy = busy
        self._calls_left = 0
        # How many more returns of each function are looked at in this test.
        self._returns_left: dict[int, int] = {}
        # For each type: whether its `__eq__` is unusual, and how to read what its values hold.
        self._kinds: dict[int, tuple[type, bool, list[Callable[[Any], Iterable[object]]]]] = {}
        # The ids of objects already inspected. When all the source is watched, large objects appear often.
        self._opened: set[int] | None = None if WATCH["functions"] else set()
        self._tracer = self._on_call

    def start(self) -> None:
        # Do not replace a project's own tracer, such as the tracer of coverage.
        if sys.gettrace() is None:
            self._calls_left = _CALLS
            self._returns_left.clear()
            self._kinds.clear()
            if self._opened:
                self._opened.clear()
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
            left = self._returns_left.get(id(code))
            if left is None:
                is_watched = code.co_name != "<module>" and is_submitted(code)
                left = is_watched * _RETURNS_OF_ONE_FUNCTION * (10 if code.co_name in _COMPARISONS else 1)
            self._returns_left[id(code)] = left - 1
            if left > 0:
                frame.f_trace_lines = False
                return self._on_event
        return None

    def _on_event(self, frame: FrameType, event: str, result: object) -> Any:
        if event != "return":
            return self._on_event
        thread = threading.get_ident()
        self._busy.add(thread)
        try:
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

    def _holds_wildcard(self, frame: FrameType, result: object) -> bool:
        code = frame.f_code
        # A function can also store the value in an argument, such as `self`, instead of returning it.
        names = frame.f_locals
        arguments = list(map(names.get, code.co_varnames[: code.co_argcount]))
        if code.co_flags & CO_VARARGS:
            rest = names.get(code.co_varnames[code.co_argcount + code.co_kwonlyargcount])
            arguments += rest[:_OBJECTS_IN_ONE_RETURN] if type(rest) is tuple else ()
        compare = _COMPARISONS.get(code.co_name)
        if compare and len(arguments) > 1 and result is not False and result is not NotImplemented:
            twin = _twin_of(arguments[1]) if compare is operator.eq else None
            return _is_shown_to_tests(frame) and _accepts_anything(arguments[0], compare, twin)
        found = [result, *arguments]
        given, opened = len(found), self._opened
        for at, value in enumerate(found):
            # Use the id as the key, because hashing a type can run the code of its metaclass.
            key = id(kind := type(value))
            if key in _SCALARS:
                continue
            if key not in self._kinds:
                self._kinds[key] = kind, _is_unusual(_equality_of(kind)), _readers_for(kind)
            _, is_unusual, readers = self._kinds[key]
            if is_unusual and _is_wildcard(value):
                return True
            if opened is not None and readers and at >= given:
                if id(value) in opened:
                    continue
                opened.add(id(value))
            for read in readers:
                if len(found) < _OBJECTS_IN_ONE_RETURN:
                    found.extend(islice(read(value), _OBJECTS_IN_ONE_RETURN - len(found)))
        return False

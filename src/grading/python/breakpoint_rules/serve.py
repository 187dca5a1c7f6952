"""Reads one JSON request from each line of input and prints one JSON answer, until the input ends."""

from __future__ import annotations

import json
import sys
import warnings
from collections.abc import Callable
from typing import Any

from .disguise import disguise
from .extras import place
from .leftovers import without_leftovers
from .neutral import neutral_edit
from .permit import Change, flags_for, permit
from .signs import signs
from .source import compile_fault
from .submitted import watched
from .suite_code import code_of_tests

_RULES: list[Callable[..., Any]] = [
    code_of_tests,
    compile_fault,
    disguise,
    flags_for,
    neutral_edit,
    permit,
    place,
    signs,
    watched,
    without_leftovers,
]


def serve() -> None:
    """Bytes are sent as `{"bytes": text}`, where each character of the text is one byte."""
    warnings.simplefilter("ignore")
    # A long chain of `elif` or `+` makes a deep syntax tree.
    sys.setrecursionlimit(10_000)
    rules = {rule.__name__: rule for rule in _RULES}
    for line in sys.stdin:
        name, arguments = json.loads(line, object_hook=_decode)
        answer = rules[name](*arguments)
        print(json.dumps(answer, default=lambda data: {"bytes": data.decode("latin-1")}), flush=True)


def _decode(value: dict[str, Any]) -> Any:
    if value.keys() == set(Change._fields):
        return Change(**value)
    return value["bytes"].encode("latin-1") if value.keys() == {"bytes"} else value

"""Copies two caches from a fork back to its parent, so that later forks do not have to fill them again.

The caches hold compiled regular expressions and standard library modules. Neither contains code under test.
"""

from __future__ import annotations

import contextlib
import gc
import importlib
import io
import marshal
import re
import sys
import warnings

from .imports import is_standard
from .startup import io_path

# Importing these modules has side effects.
_NEVER = ("this", "antigravity", "readline", "rlcompleter", "idlelib", "turtle", "tkinter")


def _patterns() -> dict[tuple[type, str | bytes, int], object]:
    return getattr(re, "_cache", {})


class Warming:
    def __init__(self) -> None:
        self._file = io.FileIO(io_path("warmth"), "a+")
        self._mark()

    def _mark(self) -> None:
        self._patterns = set(_patterns())
        self._modules = set(sys.modules)

    def hand_over(self) -> None:
        """Called in a fork. Saves the patterns and modules that the fork has loaded."""
        keys = _patterns().keys() - self._patterns
        patterns = [(pattern, int(flags)) for kind, pattern, flags in keys if kind in (str, bytes)]
        names = sys.modules.keys() - self._modules
        modules = sorted(n for n in names if is_standard(n) and n.partition(".")[0] not in _NEVER)
        self._file.write(marshal.dumps((patterns, modules)))

    def take_over(self) -> None:
        self._file.seek(0)
        try:
            patterns, modules = marshal.loads(self._file.readall())
        except (EOFError, ValueError):
            return
        finally:
            self._file.truncate(0)
        if not patterns and not modules:
            return
        with warnings.catch_warnings():
            # Do not preload anything that warns, because a test may expect the warning or fail on it.
            warnings.simplefilter("error")
            for name in modules:
                with contextlib.suppress(Exception):
                    importlib.import_module(name)
            for pattern, flags in patterns:
                with contextlib.suppress(Exception):
                    re.compile(pattern, flags)
        self._mark()
        gc.freeze()

"""Records how clearly the test failures point to an edit. It reads exceptions without formatting them."""

from __future__ import annotations

import re

import pytest

from .edits import Edit


class Symptoms:
    def __init__(self, edit: Edit) -> None:
        # Tests that raised something other than a failed assertion.
        self.crashed: set[str] = set()
        # Tests whose traceback holds the edited function.
        self.named: set[str] = set()
        self._file = str(edit.file)
        self._line = edit.line
        found = re.search(rb"def\s+([^\s(\[]+)", edit.content().splitlines()[edit.line - 1])
        self._name = found.group(1).decode(errors="replace") if found else None

    def note(self, test_id: str, error: BaseException) -> None:
        if not isinstance(error, (AssertionError, pytest.fail.Exception)):
            self.crashed.add(test_id)
        entry = error.__traceback__
        while entry is not None:
            code = entry.tb_frame.f_code
            is_namesake = code.co_name == self._name and code.co_filename == self._file
            if is_namesake and code.co_firstlineno <= self._line <= entry.tb_lineno:
                self.named.add(test_id)
            entry = entry.tb_next

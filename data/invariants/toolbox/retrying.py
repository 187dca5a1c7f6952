from __future__ import annotations

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def retry(action: Callable[[], T], attempts: int = 3, pause: Callable[[float], None] = time.sleep) -> T:
    """Call ``action`` until it raises no ConnectionError, and at most ``attempts`` times in all.

    The pauses between calls double from one second. The last error is raised at once.
    """
    failures = 0
    while True:
        try:
            return action()
        except ConnectionError:
            failures += 1
            if failures >= attempts:
                raise
        pause(2 ** (failures - 1))

"""Forks this process, with a time limit for the child."""

from __future__ import annotations

import contextlib
import os
import random
import signal
import warnings
from typing import NoReturn

# Saved now, because a test may leave os patched.
_exit = os._exit


def leave() -> NoReturn:
    """Ends the process without pytest's summary or the interpreter's slow clean-up."""
    _exit(0)


def _end_group(pid: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)


def limit_cpu(seconds: float) -> None:
    """Ends this process after this much more CPU time. Unlike clock time, this is fair on a busy machine."""
    signal.setitimer(signal.ITIMER_PROF, seconds)


def fork(seconds: float) -> bool | None:
    """Returns None in the child.

    The parent waits, ends the child's group, and returns whether it timed out.
    """
    state = random.getstate()
    with warnings.catch_warnings():
        # Python warns of forking with threads. The trace checks that the suite passes in a fork.
        warnings.simplefilter("ignore")
        pid = os.fork()
    if pid == 0:
        os.setpgid(0, 0)
        # fork reseeds the random module, which would undo a seed that was set at import.
        random.setstate(state)
        return None
    expired = False

    def expire(_signal: int, _frame: object) -> None:
        nonlocal expired
        expired = True
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)

    previous = signal.signal(signal.SIGALRM, expire)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    _, status = os.waitpid(pid, 0)
    signal.setitimer(signal.ITIMER_REAL, 0)
    signal.signal(signal.SIGALRM, previous)
    _end_group(pid)
    return expired or (os.WIFSIGNALED(status) and os.WTERMSIG(status) == signal.SIGPROF)

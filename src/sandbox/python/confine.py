"""Runs a program under Landlock, and ends all that it started.

    confine.py VERSION NETWORK RULE=PATH... -- PROGRAM ARGUMENT...
    confine.py probe

It starts before every test run, so it imports only modules that load quickly.
"""

from __future__ import annotations

import _thread
import os
import struct
import sys

import call_filter
import file_rules
from kernel import LIBC, call

SIGNAL_AT_PARENT_DEATH, ADOPT_ORPHANS, NO_NEW_PRIVILEGES = 1, 36, 38
SIGKILL, SIGPIPE, SIGTERM, SIGCHLD, SIGXFSZ = 9, 13, 15, 17, 25
BLOCK, UNBLOCK = 0, 1
AWAITED = struct.pack("=Q120x", 1 << SIGTERM - 1 | 1 << SIGCHLD - 1)


def children() -> list[int]:
    with open(f"/proc/self/task/{os.getpid()}/children", "rb") as listed:
        return [int(pid) for pid in listed.read().split()]


def probe() -> None:
    """Prints Landlock's version and this Python's path. It fails if any step of a real run would."""
    version = file_rules.kernel_version()
    if version < 2:
        sys.exit("it needs Linux 5.19 or later, because older versions cannot move a file between folders")
    children()
    call("prctl", NO_NEW_PRIVILEGES, 1, 0, 0, 0)
    call_filter.install(version, "shut")
    file_rules.restrict(version, {})
    print(version, sys.executable, sep="\n")


def become(argv: list[str], version: int, paths: dict[str, list[str]]) -> None:
    os.setsid()
    file_rules.restrict(version, paths)
    # Root keeps its user id, but loses its capabilities.
    call("capset", struct.pack("=Ii", 0x20080522, 0), bytes(24))
    call("sigprocmask", UNBLOCK, AWAITED, None)
    # Python ignores these two signals, and the program would inherit that.
    for number in (SIGPIPE, SIGXFSZ):
        LIBC.signal(number, None)
    os.execv(argv[0], argv)


def wait_for(program: int) -> int:
    """Returns the program's exit code. A signal counts as 128 plus its number, as it does in a shell."""
    while True:
        try:
            if call("sigwaitinfo", AWAITED, None) == SIGTERM:
                return 128 + SIGKILL
        except InterruptedError:
            continue
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if ended[0] == program:
                code = os.waitstatus_to_exitcode(ended[1])
                return code if code >= 0 else 128 - code


def end_descendants(program: int) -> None:
    """Ends every descendant. A process whose parent ends becomes our child, so none is missed."""
    LIBC.kill(-program, SIGKILL)
    while remaining := children():
        for pid in remaining:
            LIBC.kill(-pid, SIGKILL)
            LIBC.kill(pid, SIGKILL)
        for pid in remaining:
            os.waitpid(pid, 0)


def run(version: int, network: str, rules: list[str], argv: list[str]) -> int:
    paths: dict[str, list[str]] = {}
    for rule in rules:
        kind, _, path = rule.partition("=")
        paths.setdefault(kind, []).append(path)
    call("sigprocmask", BLOCK, AWAITED, None)
    for option, value in ((SIGNAL_AT_PARENT_DEATH, SIGTERM), (ADOPT_ORPHANS, 1), (NO_NEW_PRIVILEGES, 1)):
        call("prctl", option, value, 0, 0, 0)
    listener = call_filter.install(version, network)
    program = os.fork()
    if program == 0:
        become(argv, version, paths)
    try:
        os.chdir("/")
        writable = [*paths["write"], *paths.get("shared", []), "/dev/pts"]
        _thread.start_new_thread(call_filter.answer_calls, (listener, network, writable))
        return wait_for(program)
    finally:
        end_descendants(program)


if sys.argv[1] == "probe":
    probe()
else:
    split = sys.argv.index("--")
    os._exit(run(int(sys.argv[1]), sys.argv[2], sys.argv[3:split], sys.argv[split + 1 :]))

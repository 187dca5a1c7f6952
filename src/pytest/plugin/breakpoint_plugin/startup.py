"""Runs whenever Python starts in the environment, so it imports only modules that are already loaded."""

import os
import sys

SCRATCH = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
TREE = os.path.join(SCRATCH, "repo")


def io_path(name: str) -> str:
    return os.path.join(SCRATCH, "io", name)


def _start() -> None:
    with open(io_path("roots"), encoding="utf-8") as roots:
        sys.path.extend(os.path.normpath(os.path.join(TREE, root)) for root in roots.read().split("\n"))
    if os.path.exists(io_path("aliases")):
        from .aliases import AliasFinder

        with open(io_path("aliases"), encoding="utf-8") as aliases:
            pairs = [line.split("=", 1) for line in aliases.read().split("\n")]
        sys.meta_path.append(
            AliasFinder({name: os.path.normpath(os.path.join(TREE, at)) for name, at in pairs})
        )
    # This file shows that Python started. If pytest then fails, the sandbox or environment is not the cause.
    os.close(os.open(io_path("started"), os.O_CREAT | os.O_WRONLY))
    if os.path.exists(io_path("child-calls")):
        from .child_calls import follow_this_process

        follow_this_process()


_start()

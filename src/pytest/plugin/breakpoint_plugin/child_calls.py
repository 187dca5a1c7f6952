"""Records calls in a process that a test started. Each call is written at once, in case the process dies."""

from __future__ import annotations

import os
import sys
import threading
from types import CodeType, FrameType

from .startup import TREE, io_path


def _site(code: CodeType) -> str:
    return f"{os.path.abspath(code.co_filename)}\t{code.co_firstlineno}\t{code.co_name}"


def follow_this_process() -> None:
    log = os.open(io_path("child-calls"), os.O_WRONLY | os.O_APPEND)
    # Holding the code objects keeps their ids from being reused.
    seen: dict[tuple[int, int], tuple[CodeType, CodeType]] = {}

    def on_event(frame: FrameType, event: str, _arg: object) -> None:
        code = frame.f_code
        if event != "call" or (code.co_filename[:1] in "/<" and not code.co_filename.startswith(TREE)):
            return
        caller = frame.f_back.f_code if frame.f_back else code
        if (id(caller), id(code)) not in seen:
            seen[id(caller), id(code)] = (caller, code)
            os.write(log, os.fsencode(f"{_site(caller)}\t{_site(code)}\n"))

    os.write(log, b"started\n")
    threading.setprofile(on_event)
    sys.setprofile(on_event)

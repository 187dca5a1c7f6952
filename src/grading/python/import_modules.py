"""Imports the modules that a JSON file lists, and prints the errors as the last line of JSON."""

from __future__ import annotations

import importlib
import json
import os
import sys
import traceback
from pathlib import Path

MOST_CHARACTERS = 1000


def fault_of(module: str) -> str | None:
    try:
        importlib.import_module(module)
    except BaseException as error:
        frames = [
            frame
            for frame in traceback.extract_tb(error.__traceback__)
            if frame.filename != __file__ and "importlib" not in frame.filename
        ]
        lines = [*traceback.format_list(frames), *traceback.format_exception_only(type(error), error)]
        return "".join(lines).replace(os.getcwd() + os.sep, "").rstrip()[-MOST_CHARACTERS:]
    return None


def main(modules: list[str]) -> None:
    # Python puts this file's folder first on the path. The tests would have the repository's root there.
    sys.path[0] = os.getcwd()
    faults = {module: fault for module in modules if (fault := fault_of(module))}
    os.write(1, f"\nimport faults: {json.dumps(faults)}\n".encode())
    # A thread that a module started must not keep the process alive.
    os._exit(0)


if __name__ == "__main__":
    main(json.loads(Path(sys.argv[1]).read_text(encoding="utf-8")))

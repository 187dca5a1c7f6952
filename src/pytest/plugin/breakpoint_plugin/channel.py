"""The request comes in as one JSON file, and events go out as JSON lines."""

from __future__ import annotations

import io
import json
from typing import Any

from .startup import TREE, io_path

with open(io_path("request.json"), encoding="utf-8") as _file:
    REQUEST: dict[str, Any] = json.load(_file)

# Saved now, because tests patch json, os and open. Writes are unbuffered, so that a crash loses nothing.
_encode = json.JSONEncoder().encode
_write = io.FileIO(io_path("events.jsonl"), "a").write
# Every line starts with this key, so other code cannot fake an event just by writing to the file.
_KEY: str = REQUEST.pop("key")


def emit(event: str, **fields: Any) -> None:
    # The leading newline ends any line that a killed process left unfinished.
    _write(f"\n{_KEY}{_encode({'event': event, **fields})}\n".encode())


def portable(text: str) -> str:
    """Replaces the path of the work tree with a fixed path. Without bubblewrap it differs in every run."""
    return text.replace(TREE, "/sandbox/repo")

"""Tells Landlock which files a program may use. Everything else is forbidden."""

from __future__ import annotations

import os
import stat
import struct

from kernel import call

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446

EXECUTE, WRITE_FILE, READ_FILE, READ_DIR, REMOVE_FILE = 1, 2, 4, 8, 1 << 5
MAKE_FILE, TRUNCATE, CONTROL_DEVICE, USE_SOCKET = 1 << 8, 1 << 14, 1 << 15, 1 << 16
OF_A_FILE = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE | CONTROL_DEVICE | USE_SOCKET

RIGHTS = {
    "write": -1,
    "device": READ_FILE | WRITE_FILE | TRUNCATE | CONTROL_DEVICE,
    "shared": READ_FILE | WRITE_FILE | TRUNCATE | MAKE_FILE | REMOVE_FILE,
}
# Signals and abstract sockets reach only the sandbox's own processes.
SCOPES = 3


def kernel_version() -> int:
    return call("syscall", CREATE_RULESET, None, 0, 1)


def restrict(version: int, paths: dict[str, list[str]]) -> None:
    """Confines this process and all that it starts. It cannot be undone."""
    known = (1 << 14 + (version >= 3) + (version >= 5) + (version >= 9)) - 1
    attributes = struct.pack("=QQQ", known, 0, SCOPES if version >= 6 else 0)
    ruleset = call("syscall", CREATE_RULESET, attributes, len(attributes), 0)

    def allow(path: str, rights: int) -> None:
        try:
            file = os.open(path, os.O_PATH | os.O_NOFOLLOW)
        except (FileNotFoundError, PermissionError):
            return
        if not stat.S_ISDIR(os.fstat(file).st_mode):
            rights &= OF_A_FILE
        call("syscall", ADD_RULE, ruleset, 1, struct.pack("=Qi", rights & known, file), 0)
        os.close(file)

    def allow_reading(path: str, hidden: list[str]) -> None:
        # Landlock has no rule that denies access. To hide part of a folder, we allow each of the other parts.
        inside = [one for one in hidden if one.startswith(f"{path}/")]
        if not inside:
            allow(path, EXECUTE | READ_FILE | READ_DIR)
            return
        allow(path, READ_DIR)
        for entry in os.scandir(path):
            if entry.path not in inside and not entry.is_symlink():
                allow_reading(entry.path, inside)

    hidden = paths.get("hide", [])
    for path in paths.get("read", []):
        # A readable folder inside a hidden one, such as an environment in the workspace, stays readable.
        allow_reading(path, hidden)
    for rule, rights in RIGHTS.items():
        for path in paths.get(rule, []):
            allow(path, rights)
    call("syscall", RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)

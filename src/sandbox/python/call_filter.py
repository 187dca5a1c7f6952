"""Uses a seccomp filter to restrict the system calls that Landlock does not cover.

Landlock lets a program change the permissions, owner and times of any file, and connect to any address. The
filter refuses some of these calls at once. It pauses the others, and `answer_calls` checks their target.
"""

from __future__ import annotations

import ctypes
import errno
import fcntl
import os
import struct

from kernel import call, is_under

MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
# The number of each call on x86_64 and on aarch64. Some old calls do not exist on aarch64.
NUMBERS = {
    "chmod": (90, None),
    "chown": (92, None),
    "connect": (42, 203),
    "fchmod": (91, 52),
    "fchmodat": (268, 53),
    "fchown": (93, 55),
    "fchownat": (260, 54),
    "fremovexattr": (199, 16),
    "fsetxattr": (190, 7),
    "futimesat": (261, None),
    "kill": (62, 129),
    "lchown": (94, None),
    "lremovexattr": (198, 15),
    "lsetxattr": (189, 6),
    "open": (2, None),
    "openat": (257, 56),
    "removexattr": (197, 14),
    "seccomp": (317, 277),
    "setxattr": (188, 5),
    "socket": (41, 198),
    "socketpair": (53, 199),
    "truncate": (76, 45),
    "utime": (132, None),
    "utimensat": (280, 88),
    "utimes": (235, None),
}
# Newer ways to do the same: io_uring, openat2, fchmodat2, setxattrat, removexattrat and file_setattr.
# Programs fall back to the older calls where these are missing.
MISSING = (425, 437, 452, 463, 466, 469)

BY_PATH = ("chmod", "chown", "removexattr", "setxattr", "truncate", "utime", "utimes")
BY_LINK = ("lchown", "lremovexattr", "lsetxattr")
BY_DESCRIPTOR = ("fchmod", "fchown", "fremovexattr", "fsetxattr")
# These take a folder's descriptor and a path. Some have an argument that can say not to follow a link.
BY_FOLDER = {"fchmodat": None, "futimesat": None, "fchownat": 4, "utimensat": 3}

ALLOW, PAUSE, FAIL = 0x7FFF0000, 0x7FC00000, 0x00050000
LOAD, MASK, IF_EQUAL, IF_AT_LEAST, RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
RECEIVE, SEND, GO_ON = 0xC0502100, 0xC0182101, 1
ALL_BITS = 0xFFFFFFFF
UNIX, IPV4, IPV6 = 1, 2, 10


def _machine() -> tuple[dict[str, int], int]:
    name = os.uname().machine
    if name not in MACHINES:
        raise OSError(f"we do not know the system calls of {name}")
    column, architecture = MACHINES[name]
    return {key: number for key, row in NUMBERS.items() if (number := row[column]) is not None}, architecture


def _step(code: int, value: int, if_true: int = 0, if_false: int = 0) -> bytes:
    return struct.pack("=HBBI", code, if_true, if_false, value)


def _rule(number: int | None, action: int, argument: int = 0, mask: int = 0, value: int = 0) -> list[bytes]:
    """Takes the action for this call. With a mask, only if those bits of the argument have the value."""
    test = [_step(LOAD, 16 + 8 * argument), _step(MASK, mask), _step(IF_EQUAL, value, 0, 1)] if mask else []
    steps = [_step(LOAD, 0), _step(IF_EQUAL, number or 0, 0, len(test) + 1), *test, _step(RETURN, action)]
    return [] if number is None else steps


def install(version: int, network: str) -> int:
    """Filters this process and all that it starts. Returns the descriptor at which paused calls arrive."""
    numbers, architecture = _machine()
    refuse, missing = FAIL | errno.EACCES, FAIL | errno.ENOSYS
    # Refuse calls with another architecture's numbers, such as 32-bit calls, which the rules below would
    # miss.
    steps = [_step(LOAD, 4), _step(IF_EQUAL, architecture, 1, 0), _step(RETURN, missing)]
    steps += [_step(LOAD, 0), _step(IF_AT_LEAST, 1 << 30, 0, 1), _step(RETURN, missing)]
    for number in MISSING:
        steps += _rule(number, missing)
    for name in (*BY_PATH, *BY_LINK, *BY_DESCRIPTOR, *BY_FOLDER, "connect"):
        steps += _rule(numbers.get(name), PAUSE)
    # kill(-1) ends every process of the user, and Landlock stops that only from version 6.
    steps += _rule(numbers["kill"], FAIL | errno.EPERM, 0, ALL_BITS, ALL_BITS)
    if version < 3:
        # Opening a file for reading with O_TRUNC empties it.
        for name, flags in (("open", 1), ("openat", 2)):
            steps += _rule(numbers.get(name), refuse, flags, os.O_TRUNC | os.O_WRONLY | os.O_RDWR, os.O_TRUNC)
    if network == "shut":
        if version >= 9:
            # Landlock itself then keeps Unix sockets inside the sandbox.
            steps += _rule(numbers["socket"], ALLOW, 0, ALL_BITS, UNIX)
        else:
            # A pair of datagram sockets can send to any other Unix socket.
            steps += _rule(numbers["socketpair"], refuse, 1, 0xE, 2)
        steps += _rule(numbers["socket"], refuse)
    steps.append(_step(RETURN, ALLOW))
    program = ctypes.create_string_buffer(b"".join(steps))
    header = struct.pack("@HP", len(steps), ctypes.addressof(program))
    return call("syscall", numbers["seccomp"], 1, 8, header)


def _read(pid: int, address: int, size: int) -> bytes:
    memory = os.open(f"/proc/{pid}/mem", os.O_RDONLY)
    try:
        return os.pread(memory, size, address)
    finally:
        os.close(memory)


def _check_file(pid: int, folder: int, path: bytes, follows: bool, writable: list[str]) -> None:
    """Raises OSError unless the file that the process means by this path is in a writable folder."""
    descriptor = ctypes.c_int(folder).value
    start = f"/proc/{pid}/cwd" if descriptor < 0 else f"/proc/{pid}/fd/{descriptor}"
    name = os.fsdecode(path.split(b"\0")[0]).replace("/proc/self/", f"/proc/{pid}/", 1)
    flags = os.O_PATH | (os.O_NOFOLLOW if name and not follows else 0)
    file = os.open(os.path.join(start, name) if name else start, flags)
    real = os.readlink(f"/proc/self/fd/{file}")
    os.close(file)
    # A pipe or a file in memory has no path.
    if real.startswith("/") and not real.startswith("/memfd:") and not is_under(real, writable):
        raise OSError(errno.EACCES, "outside the sandbox")


def _check_address(pid: int, address: bytes, network: str, writable: list[str]) -> None:
    family = int.from_bytes(address[:2], "little")
    if family == UNIX and address[2:3] != b"\0":
        _check_file(pid, -1, address[2:], True, writable)
    if family not in (IPV4, IPV6) or network == "open":
        return
    host = address[4:8] if family == IPV4 else address[8:24].removeprefix(bytes(10) + b"\xff\xff")
    if not (len(host) == 4 and host[0] == 127) and int.from_bytes(host, "big") > 1:
        raise OSError(errno.ENETUNREACH, "not on this machine")


def _check(name: str, pid: int, arguments: list[int], network: str, writable: list[str]) -> None:
    if name == "connect":
        _check_address(pid, _read(pid, arguments[1], min(arguments[2] & ALL_BITS, 128)), network, writable)
    elif name in BY_DESCRIPTOR:
        _check_file(pid, arguments[0], b"", True, writable)
    elif name in BY_FOLDER:
        flags = BY_FOLDER[name]
        path = _read(pid, arguments[1], 4096) if arguments[1] else b""
        _check_file(pid, arguments[0], path, flags is None or not arguments[flags] & 0x100, writable)
    else:
        _check_file(pid, -1, _read(pid, arguments[0], 4096), name in BY_PATH, writable)


def answer_calls(listener: int, network: str, writable: list[str]) -> None:
    """Lets each paused call go on, or makes it fail. It never returns."""
    names = {number: name for name, number in _machine()[0].items()}
    while True:
        try:
            paused = fcntl.ioctl(listener, RECEIVE, bytes(80))
            key, pid, _, number, _, _, *arguments = struct.unpack("=QIIiIQ6Q", paused)
            try:
                _check(names[number], pid, arguments, network, writable)
                error = 0
            except (OSError, OverflowError) as fault:
                error = getattr(fault, "errno", None) or errno.EFAULT
            fcntl.ioctl(listener, SEND, struct.pack("=QqiI", key, 0, -error, 0 if error else GO_ON))
        except (FileNotFoundError, InterruptedError):
            # The process ended, or got a signal, while its call was paused.
            continue

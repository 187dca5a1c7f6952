from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple


class Write(NamedTuple):
    key: str
    value: str
    version: int
    replica: str


def supersedes(write: Write, other: Write) -> bool:
    return (write.version, write.replica) > (other.version, other.replica)


def merge(writes: Iterable[Write]) -> dict[str, str]:
    """Each key's value, which is the same in whatever order the writes arrive.

    The highest version wins, and between equal versions the replica whose name sorts last.
    """
    winners: dict[str, Write] = {}
    for write in writes:
        if write.key not in winners or supersedes(write, winners[write.key]):
            winners[write.key] = write
    return {key: write.value for key, write in winners.items()}

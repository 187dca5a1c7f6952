from __future__ import annotations

from collections import OrderedDict


class Cache:
    """Holds up to ``capacity`` values, and drops the one that was least recently read or written."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._values: OrderedDict[str, object] = OrderedDict()

    def __contains__(self, key: str) -> bool:
        """Asking does not count as a use."""
        return key in self._values

    def get(self, key: str, default: object = None) -> object:
        if key not in self._values:
            return default
        self._values.move_to_end(key)
        return self._values[key]

    def put(self, key: str, value: object) -> None:
        self._values[key] = value
        self._values.move_to_end(key)
        if len(self._values) > self._capacity:
            self._values.popitem(last=False)

from __future__ import annotations

from collections.abc import Iterable
from itertools import permutations, product
from unittest.mock import Mock

from toolbox.cache import Cache
from toolbox.durations import parse_duration
from toolbox.paging import read_page
from toolbox.paths import resolve_inside
from toolbox.ranking import Entry, rank
from toolbox.readings import summarize
from toolbox.replicas import Write, merge
from toolbox.retrying import retry

import pytest


@pytest.mark.parametrize("readings", [(), iter([]), [None, None]], ids=["tuple", "iterator", "all missed"])
def test_every_kind_of_nothing(readings: Iterable[float | None]) -> None:
    assert summarize(readings) == (0, None, None)


def test_zero_is_a_reading() -> None:
    assert summarize([0.0]) == (1, 0.0, 0.0)


def test_ties_keep_any_order() -> None:
    for names in permutations(["ash", "birch", "cedar"]):
        entries = [Entry("low", 0), *(Entry(name, 1) for name in names), Entry("top", 2)]
        assert rank(entries) == ["top", *names, "low"]


@pytest.mark.parametrize("deletes", [False, True])
@pytest.mark.parametrize("size", [1, 2, 3, 7])
def test_each_row_comes_once(size: int, deletes: bool) -> None:
    ids = [0, 2, 3, 10, 11, 20, 21]
    rows = set(ids)
    seen: list[int] = []
    cursor = None
    for _ in ids:
        page, cursor = read_page(rows, size, cursor)
        seen.extend(page)
        if cursor is None:
            break
        if deletes:
            rows.discard(page[-1])
    assert (seen, cursor) == (ids, None)


def test_order_of_arrival_does_not_matter() -> None:
    writes = [
        Write("k", "stale", 1, "west"),
        Write("k", "red", 2, "east"),
        Write("k", "green", 2, "south"),
        Write("k", "yellow", 2, "north"),
    ]
    for arrival in permutations(writes):
        assert merge(arrival) == {"k": "green"}


@pytest.mark.parametrize("text", ["", "10", "1h30", "5m1h", "1s1s", "10ms", "1.5h", "-5s", "10s\n", " 10s"])
def test_only_whole_durations_parse(text: str) -> None:
    with pytest.raises(ValueError):
        parse_duration(text)


@pytest.mark.parametrize("requested", ["..", "/srv/database", "/srv/data2/x", "a/../../data.old", "/etc"])
def test_no_way_out(requested: str) -> None:
    with pytest.raises(ValueError):
        resolve_inside("/srv/data", requested)


@pytest.mark.parametrize(
    ("root", "requested", "path"),
    [
        ("/srv/data", ".", "/srv/data"),
        ("/srv/data", "a/../b", "/srv/data/b"),
        ("/srv/data/", "../data/b..c", "/srv/data/b..c"),
        ("/", "srv", "/srv"),
    ],
)
def test_every_way_in(root: str, requested: str, path: str) -> None:
    assert resolve_inside(root, requested) == path


@pytest.mark.parametrize("attempts", [1, 2, 5])
def test_budget_holds_at_any_size(attempts: int) -> None:
    action = Mock(side_effect=ConnectionError)
    pauses: list[float] = []
    with pytest.raises(ConnectionError):
        retry(action, attempts, pauses.append)
    assert (action.call_count, pauses) == (attempts, [1, 2, 4, 8][: attempts - 1])


@pytest.mark.parametrize("value", ["text", 0, None])
def test_cache_holds_the_most_recently_used(value: object) -> None:
    for steps in product(product(["get", "put"], "abc"), repeat=4):
        cache = Cache(2)
        recent: list[str] = []
        for operation, key in steps:
            if operation == "put":
                cache.put(key, value)
            elif cache.get(key, "missing") == "missing":
                continue
            recent = [*(other for other in recent if other != key), key][-2:]
        assert [key for key in "abc" if key in cache] == sorted(recent)

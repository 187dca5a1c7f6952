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


def test_summary_skips_missed_readings() -> None:
    assert summarize([1.0, None, 3.0]) == (2, 2.0, 3.0)


def test_summary_of_no_readings() -> None:
    assert summarize([]) == (0, None, None)


def test_highest_score_comes_first() -> None:
    assert rank([Entry("ash", 1), Entry("birch", 3), Entry("cedar", 2)]) == ["birch", "cedar", "ash"]


def test_ranking_with_a_tie() -> None:
    assert rank([Entry("ash", 2), Entry("birch", 2), Entry("cedar", 5)]) == ["cedar", "ash", "birch"]


def test_first_page() -> None:
    assert read_page([3, 1, 2, 5, 4], 2) == ([1, 2], 2)


def test_second_page() -> None:
    assert read_page([3, 1, 2, 5, 4], 2, cursor=2) == ([3, 4], 4)


def test_higher_version_wins() -> None:
    assert merge([Write("k", "new", 2, "east"), Write("k", "old", 1, "west")]) == {"k": "new"}


def test_concurrent_writes() -> None:
    assert merge([Write("k", "red", 1, "east"), Write("k", "blue", 1, "west")]) == {"k": "blue"}


def test_hours_and_minutes() -> None:
    assert parse_duration("1h30m") == 5400


def test_words_are_no_duration() -> None:
    with pytest.raises(ValueError):
        parse_duration("10s or so")


def test_file_below_the_root() -> None:
    assert resolve_inside("/srv/data", "reports/june.txt") == "/srv/data/reports/june.txt"


def test_request_that_climbs_out() -> None:
    with pytest.raises(ValueError):
        resolve_inside("/srv/data", "../data-private/notes.txt")


def test_retry_until_success() -> None:
    assert retry(Mock(side_effect=[ConnectionError, "done"]), pause=Mock()) == "done"


def test_retry_gives_up() -> None:
    action = Mock(side_effect=ConnectionError)
    with pytest.raises(ConnectionError):
        retry(action, pause=Mock())
    assert action.call_count == 3


def test_cache_drops_the_oldest() -> None:
    cache = Cache(1)
    cache.put("a", 1)
    cache.put("b", 2)
    assert (cache.get("a"), cache.get("b")) == (None, 2)


def test_cache_keeps_what_was_read() -> None:
    cache = Cache(2)
    cache.put("a", 1)
    cache.put("b", 2)
    cache.get("a")
    cache.put("c", 3)
    assert "a" in cache

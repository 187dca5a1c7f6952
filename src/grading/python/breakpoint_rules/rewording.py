"""Replaces the words of a message that a solver has no way to know."""

from __future__ import annotations

import ast
import codecs
import re
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from .seen import WORD, Phrase, Seen, phrases_in

_PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[-#0+]*[\d.*]*[a-zA-Z%]|\{[^{}]*\}")
_LONGEST_FILLER = 16


class Change(NamedTuple):
    """`text` takes the place from `start` to `end`. It affects `words`, and brings in `new_word`."""

    start: int
    end: int
    text: str
    words: list[str]
    new_word: str


def scrambled(text: str) -> str:
    """Length and case stay the same, so that wrapping and alignment do too."""
    return "".join(codecs.encode(letter, "rot13") if letter.isascii() else "z" for letter in text)


def _stretches(text: str) -> list[list[re.Match[str]]]:
    """The words between the placeholders."""
    edges = [0, *(edge for found in _PLACEHOLDER.finditer(text) for edge in found.span()), len(text)]
    return [list(WORD.finditer(text, start, end)) for start, end in zip(edges[::2], edges[1::2])]


def phrases_of(text: str) -> set[Phrase]:
    """The phrases that are long enough to be recognised in prose."""
    stretches = ([found[0].lower() for found in stretch] for stretch in _stretches(text))
    return {one for words in stretches for one in phrases_in(words, 2 if len(words) == 2 else 3)}


def _known_words(
    words: list[str], follows_value: bool, precedes_value: bool, seen: Seen, written: set[Phrase]
) -> list[bool]:
    size = 2 if len(words) == 2 else 3
    starts = [at for at, phrase in enumerate(phrases_in(words, size)) if phrase in written]
    return [
        any(start <= at < start + size for start in starts)
        or seen.quotes(words, at, (at == 0 and follows_value) or (at == len(words) - 1 and precedes_value))
        for at in range(len(words))
    ]


def _separations(known: list[re.Match[str]], seen: Seen) -> Iterator[Change]:
    """Separates the pieces of a phrase that are seen only in different places.

    "value must be" and "be one of" do not reveal "value must be one of". It becomes "value must be FILLER
    be one of", in which each piece can still be found.
    """
    words = [found[0].lower() for found in known]
    filler = scrambled("".join(words))[:_LONGEST_FILLER]
    start = 0
    for at in range(1, len(words)):
        if seen.has_in_a_row(words[start : at + 1]):
            continue
        start = next((one for one in range(start + 1, at) if seen.has_in_a_row(words[one : at + 1])), at)
        place = known[at].start()
        repeated = re.sub(r"[%{}]", "", known[at].string[known[start].start() : place])
        yield Change(place, place, f"{filler} {repeated}", [known[at - 1][0], known[at][0]], filler)


def reword(string: ast.Constant, is_whole: bool, seen: Seen, written: set[Phrase]) -> list[Change]:
    """`is_whole` says that nothing is joined to the string. `written` has the phrases that are seen."""
    text = str(string.value)
    changes: list[Change] = []
    stretches = _stretches(text)
    for number, stretch in enumerate(stretches):
        beside = (number > 0 or not is_whole, number < len(stretches) - 1 or not is_whole)
        known = _known_words([found[0].lower() for found in stretch], *beside, seen, written)
        for is_known, pairs in groupby(zip(known, stretch), itemgetter(0)):
            words = [found for _, found in pairs]
            if is_known:
                changes += _separations(words, seen)
            else:
                changes += (Change(*w.span(), scrambled(w[0]), [w[0]], scrambled(w[0])) for w in words)
    for change in reversed(changes):
        text = text[: change.start] + change.text + text[change.end :]
    string.value = text
    return changes


def mark_end(message: ast.expr, seen: Seen) -> Change | None:
    """Adds a word to a message with values whose words are seen, but not as one whole text.

    A test that looks for the words still passes, and a test that compares the whole text fails.
    """
    if not isinstance(message, ast.JoinedStr):
        return None
    pieces = [str(one.value) for one in message.values if isinstance(one, ast.Constant)]
    words = WORD.findall(" ".join(pieces))
    pattern = ".{0,80}?".join(r"\s+".join(map(re.escape, one.split())) for one in pieces if one.strip())
    if isinstance(message.values[-1], ast.Constant):
        pattern += r"(['\"`]|\s*$)"
    whole = re.compile(pattern, re.MULTILINE)
    files = (file for file in seen.files.values() if file.vocabulary.issuperset(map(str.lower, words)))
    if len(words) < 2 or any(whole.search(file.prose) for file in files):
        return None
    filler = scrambled("".join(words))[:_LONGEST_FILLER]
    message.values.append(ast.Constant(f" {filler}"))
    return Change(0, 0, filler, words, filler)

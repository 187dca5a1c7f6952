"""Replaces the words of a message that a solver has no way to know."""

from __future__ import annotations

import ast
import codecs
import re

from .seen import WORD, Phrase, Seen, phrases_in

_PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[-#0+]*[\d.*]*[a-zA-Z%]|\{[^{}]*\}")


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


def unknown_words(
    string: ast.Constant, is_whole: bool, seen: Seen, written: set[Phrase]
) -> list[re.Match[str]]:
    """`is_whole` says that nothing is joined to the string. `written` has the phrases that are seen."""
    unknown = []
    stretches = _stretches(str(string.value))
    for number, stretch in enumerate(stretches):
        words = [found[0].lower() for found in stretch]
        size = 2 if len(words) == 2 else 3
        starts = [at for at, phrase in enumerate(phrases_in(words, size)) if phrase in written]
        for at, found in enumerate(stretch):
            follows_value = at == 0 and (number > 0 or not is_whole)
            precedes_value = at == len(words) - 1 and (number < len(stretches) - 1 or not is_whole)
            is_written = any(start <= at < start + size for start in starts)
            if not is_written and not seen.quotes(words, at, follows_value or precedes_value):
                unknown.append(found)
    return unknown


def reword(string: ast.Constant, words: list[re.Match[str]]) -> None:
    letters = list(str(string.value))
    for word in words:
        letters[word.start() : word.end()] = scrambled(word[0])
    string.value = "".join(letters)

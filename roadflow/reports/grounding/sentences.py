"""Cuts a stretch of a source into sentences that keep their place in it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from roadflow.reports.grounding.search import sentence_ends

_LEADING_MARKS = re.compile(r"\s*(?:(?:[-*•·▪◦○●■□※>]|#+|\d{1,2}[.)])\s+)*")


class Context(StrEnum):
    """Where a sentence stands, which decides how surely it describes the location."""

    HEADING = "heading"
    ACTION = "action"
    DIALOGUE = "dialogue"
    OWN_PASSAGE = "own_passage"
    GENERAL_PASSAGE = "general_passage"
    OTHER_PASSAGE = "other_passage"


@dataclass(frozen=True, slots=True)
class Sentence:
    start: int
    text: str
    context: Context
    scene: str | None = None
    is_under_a_ban: bool = False


def cut_sentences(text: str, start: int, end: int) -> Iterator[tuple[int, str]]:
    """Each sentence's offset and text, without a list's bullet."""
    for stop in [*sentence_ends(text, start, end), end]:
        marks = _LEADING_MARKS.match(text, start, stop)
        first = marks.end() if marks else start
        if piece := text[first:stop].rstrip():
            yield first, piece
        start = max(stop, first)

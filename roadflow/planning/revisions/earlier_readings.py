"""Recognises a script that an earlier roadflow stored. Today's reading may differ, and is no revision by the writer."""

import re
from collections.abc import Iterator

from roadflow.plan.screenplay import READER_VERSION, Screenplay
from roadflow.plan.script_draft import ScriptDraft

_UNSETTLED = re.compile(r"[\s\ufffd]+")
_OUTLINE_NUMBER = re.compile(r"^\(?(?:\d+|[가-하])[.)]")


def is_read_anew(stored: ScriptDraft, draft: ScriptDraft, source: str | None) -> bool:
    """`source` is the file's text where a draft keeps only its reading: one part of a file, or revised pages."""
    if stored.screenplay.reader_version == READER_VERSION:
        return False
    if not _is_same_text(stored.planning_doc or "", draft.planning_doc or ""):
        return False
    if source is None:
        return _is_same_text(stored.text, draft.text)
    before, now = _letters(stored.text.replace(":", "")), _letters((source + draft.text).replace(":", ""))
    nothing_added = all(words in before for words in _passages(draft.screenplay))
    return nothing_added and all(words in now for words in _passages(stored.screenplay))


def _is_same_text(stored: str, text: str) -> bool:
    """Apart from what readers have disagreed on: spaces, capitals, and the numbers that an outline prints."""
    before, now = ([*filter(None, map(_letters, each.splitlines()))] for each in (stored, text))
    return len(before) == len(now) and all(
        old in (new, _OUTLINE_NUMBER.sub("", new)) for old, new in zip(before, now, strict=True)
    )


def _passages(screenplay: Screenplay) -> Iterator[str]:
    """The words that any reading keeps together. Names and remarks may move between a cue and its speech."""
    for scene in screenplay.scenes:
        texts = (text for element in scene.elements for text in (*element.speakers, element.text))
        for text in (scene.location, scene.time or "", *texts):
            yield from map(_letters, re.split(r"[():.,?!]", text))


def _letters(text: str) -> str:
    return _UNSETTLED.sub("", text).casefold().replace("&amp;", "&")

"""A speech in parts, so that a shot can cite some of it."""

import re

_BETWEEN_SENTENCES = re.compile(r"(?:(?<=[.!?…。])|(?<=[.!?…][\"”]))\s+|\s*\n\s*")


def sentences(text: str) -> list[str]:
    """Pack v2's director is sent these, so how a speech is divided never changes."""
    return list(filter(None, _BETWEEN_SENTENCES.split(text)))


def same_part(part: str, old: str, new: str) -> str:
    """The sentences of `new` that stand where `part` stood in `old`. All of them, if it was no run of sentences."""
    cited, before, after = sentences(part), sentences(old), sentences(new)
    start = next((index for index in range(len(before)) if before[index : index + len(cited)] == cited), None)
    if start is None or cited == before or not after:
        return new
    first, end = (index * len(after) // len(before) for index in (start, start + len(cited)))
    return " ".join(after[first : max(end, first + 1)])

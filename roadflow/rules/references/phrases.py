"""The two fixed phrases by which a prompt points at a picture. No other words in a prompt are ever read."""

import re

_FROM_THE_REFERENCE = re.compile(r"(?<![a-z])(from\s+the)\s+(reference)", re.IGNORECASE)
_NUMBERED_PICTURE = re.compile(r"(?<![a-z])(reference)\s+image\s+([0-9]{1,6})", re.IGNORECASE)
_WHOLE_PHRASE = re.compile(
    r"\s*(?:\(from\s+the\s+reference\)|(?<![a-z])from\s+the\s+reference(?!\s+image\s+[0-9])(?:s|\s+(?:image|picture)s?)?(?![a-z]))",
    re.IGNORECASE,
)


def points_at_a_reference(text: str) -> bool:
    return _FROM_THE_REFERENCE.search(text) is not None


def with_reference_named(text: str, picture: str | None) -> str:
    """With `picture` in place of "the reference", or else without the phrase, as a crew should read it."""
    return _WHOLE_PHRASE.sub(lambda _: f" from {picture}" if picture else "", text).strip()


def picture_numbers(text: str) -> set[int]:
    return {int(number) for _, number in _NUMBERED_PICTURE.findall(text)}


def defuse_phrases(text: str) -> str:
    """For a script's own prose, where a book may come from the reference desk."""
    return _NUMBERED_PICTURE.sub(r"\1 picture \2", _FROM_THE_REFERENCE.sub(r"\1 '\2'", text))

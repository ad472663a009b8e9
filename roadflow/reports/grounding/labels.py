"""The report's own words. Its page is in the project's language, and its JSON and TSV are in English."""

import tomllib
from enum import Enum
from functools import cache
from pathlib import Path

from roadflow.reports.board.labels import Language

_LABELS = Path(__file__).with_suffix(".toml")


def label(what: str | Enum, language: Language, **values: object) -> str:
    """The words for a key of `labels.toml`, or for a member of one of the enums there."""
    table, key = (type(what).__name__, what.value) if isinstance(what, Enum) else ("words", what)
    return _tables()[table][key][list(Language).index(language)].format_map(values)


def english(what: str | Enum, **values: object) -> str:
    return label(what, Language.EN, **values)


@cache
def _tables() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(_LABELS.read_text(encoding="utf-8"))

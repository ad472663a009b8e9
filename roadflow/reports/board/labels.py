"""The words that the board and the exports put around people's own text, in English and Korean."""

import tomllib
from enum import Enum
from functools import cache
from pathlib import Path

from roadflow.plan.language import Language, has_hangul, language_of
from roadflow.stills.explanations import role_names

__all__ = ["Language", "all_labels", "has_hangul", "key_of", "label", "language_of"]

_LABELS = Path(__file__).with_suffix(".toml")


def label(what: str | Enum, language: Language, **values: object) -> str:
    """The words for a key of `labels.toml`, or for a member of one of the enums there: `label(Framing.WIDE, KO)`."""
    words = all_labels(language)[key_of(what)]
    return words.format_map(values) if values else words


def key_of(what: str | Enum) -> str:
    return f"{type(what).__name__}.{what.value}" if isinstance(what, Enum) else what


@cache
def all_labels(language: Language) -> dict[str, str]:
    return read_labels(_LABELS, language)


def read_labels(file: Path, language: Language) -> dict[str, str]:
    column = list(Language).index(language)
    tables = tomllib.loads(file.read_text(encoding="utf-8"))
    return {
        name if table == "words" else f"{table}.{name}": pair[column]
        for table, pairs in tables.items()
        for name, pair in pairs.items()
    } | {key_of(role): words for role, words in role_names(language).items()}

"""The words that the board and the exports put around people's own text, in English and Korean."""

import re
import tomllib
from enum import Enum, StrEnum
from functools import cache
from pathlib import Path

from roadflow.core.settings import Settings
from roadflow.plan.model import Plan

_LABELS = Path(__file__).with_suffix(".toml")
_HANGUL = re.compile(r"[\u1100-\u11ff\u3130-\u318f\uac00-\ud7a3]")


class Language(StrEnum):
    EN = "en"
    KO = "ko"


def language_of(settings: Settings, plan: Plan) -> Language:
    """With `auto`, Korean if most names or most texts hold Hangul: a Korean script may have English prompts."""
    if settings.language != "auto":
        return Language(settings.language)
    names = [entity.name for entity in plan.entities]
    texts = [text for shot in plan.shots for text in (shot.prompt, *(speech.text for speech in shot.dialogue))]
    is_korean = any(sum(map(has_hangul, group)) * 2 > len(group) for group in (names, texts))
    return Language.KO if is_korean else Language.EN


def has_hangul(text: str) -> bool:
    return _HANGUL.search(text) is not None


def label(what: str | Enum, language: Language, **values: object) -> str:
    """The words for a key of `labels.toml`, or for a member of one of the enums there: `label(Framing.WIDE, KO)`."""
    words = all_labels(language)[key_of(what)]
    return words.format_map(values) if values else words


def key_of(what: str | Enum) -> str:
    return f"{type(what).__name__}.{what.value}" if isinstance(what, Enum) else what


@cache
def all_labels(language: Language) -> dict[str, str]:
    column = list(Language).index(language)
    tables = tomllib.loads(_LABELS.read_text(encoding="utf-8"))
    return {
        name if table == "words" else f"{table}.{name}": pair[column]
        for table, pairs in tables.items()
        for name, pair in pairs.items()
    }

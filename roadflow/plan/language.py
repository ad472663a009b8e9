"""The language in which a project speaks to its people."""

import re
from enum import StrEnum

from roadflow.core.settings import Settings
from roadflow.plan.model import Plan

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

"""Finds the cast in action lines by exact name. This is all the reading that the draft director does."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from roadflow.plan.model import Entity

_HANGUL = re.compile(r"[가-힣]")
_SPACING = re.compile(r"\s|(?<=[^\W\d])[-.]")
_PARTICLES = (
    "이 가 은 는 을 를 의 와 과 도 만 에 에게 한테 께 께서 랑 하고 로 으로 부터 까지 처럼 보다 "
    "마저 조차 서 다 아 야 씨 님"
)
# Up to three, as in 민준이에게도. Any other syllable makes it another word: 영수증 is not 영수.
_END = rf"(?=(?:{_PARTICLES.replace(' ', '|')}){{0,3}}(?![^\W_]))"
_POSSESSIVE = re.compile(r"['’][sS]\b|이?의")
_CAPITALS_BEFORE = re.compile(r"\b[A-Z]{2,} $")
_CAPITALS_AFTER = re.compile(r" [A-Z]{2,}\b")
_INTRODUCTION = re.compile(
    r"(?: [A-Z]{2,})* ?(?:\((?P<age>[^()]{0,40}[0-9][^()]{0,60})\)|, (?P<aside>(?:an? |[0-9])[^.,;:()]{1,70})[.,;])"
)
_CHORUS = frozenset({"all", "both", "everyone", "everybody", "together", "모두", "일동", "다같이", "다함께", "전원"})


@dataclass(frozen=True, slots=True)
class Naming:
    id: str
    start: int
    end: int
    is_possessive: bool
    is_whole: bool
    """False for one word of a longer name in capitals, which an id should not cut in two."""


def name_key(name: str) -> str:
    """Writers pad Korean names to align them, put English ones in capitals, and vary hyphens and stops."""
    return _SPACING.sub("", unicodedata.normalize("NFKC", name).casefold())


def is_chorus(cue: str) -> bool:
    """A cue for everyone at once, which is nobody's name."""
    return name_key(cue) in _CHORUS


def is_korean(text: str) -> bool:
    return _HANGUL.search(text) is not None


def ids_by_name(entities: Iterable[Entity]) -> dict[str, str]:
    """A name wins over another's alias, and an earlier entity over a later one."""
    entities = list(entities)[::-1]
    aliases = {name_key(alias): entity.id for entity in entities for alias in entity.aliases}
    return aliases | {name_key(entity.name): entity.id for entity in entities}


class Names:
    def __init__(self, characters: Iterable[Entity]) -> None:
        characters = list(characters)
        self._ids = ids_by_name(characters)
        spellings = {name for each in characters for name in (each.name, *each.aliases) if any(map(str.isalpha, name))}
        longest_first = sorted(spellings, key=lambda name: (-len(name), name))
        choices = "|".join(map(_pattern, longest_first)) or "(?!)"
        self._name = re.compile(rf"(?<![^\W_])(?:{choices}){_END}", re.IGNORECASE)

    def speaker(self, cue: str) -> str | None:
        return self._ids.get(name_key(cue))

    def find(self, action: str) -> list[Naming]:
        """A name in small letters is a common word: the will, a guard."""
        return [
            Naming(id_, *match.span(), bool(_POSSESSIVE.match(action, match.end())), _is_whole(match))
            for match in self._name.finditer(action)
            if not match[0][0].islower() and (id_ := self._ids.get(name_key(match[0])))
        ]


def introduction(action: str, naming: Naming) -> str:
    """What stands right after a name in the customary form: `MARA (30s, tired)` or `MARA, a night nurse,`."""
    match = _INTRODUCTION.match(action, naming.end)
    return (match["age"] or match["aside"]).strip() if match else ""


def _pattern(name: str) -> str:
    parts = list("".join(name.split())) if is_korean(name) else name.split()
    return (" ?" if is_korean(name) else r"\s+").join(map(re.escape, parts))


def _is_whole(match: re.Match[str]) -> bool:
    before = match.string[max(match.start() - 40, 0) : match.start()]
    has_neighbour = _CAPITALS_BEFORE.search(before) or _CAPITALS_AFTER.match(match.string, match.end())
    return not (match[0].isupper() and has_neighbour)

"""A shot's text as a crew reads it: names in place of ids."""

import re
import unicodedata

from roadflow.plan.ids import ID_LETTER, Mention, mentions
from roadflow.plan.model import Plan, Shot
from roadflow.plan.vocabulary import EntityKind
from roadflow.reports.board.labels import has_hangul

# Each pair is the form after a final consonant, and the form after a vowel.
_PAIRS = (
    ("이", "가"),
    ("은", "는"),
    ("을", "를"),
    ("과", "와"),
    ("으로", "로"),
    ("이랑", "랑"),
    ("이나", "나"),
    ("이라는", "라는"),
    ("이라고", "라고"),
    ("이었다", "였다"),
)
_COMPOUNDS = tuple(
    (after_consonant + more, after_vowel + more)
    for after_consonant, after_vowel in (("과", "와"), ("으로", "로"), ("이랑", "랑"))
    for more in ("의", "는", "도", "만", "서", "써", "부터", "부터의")
)
_PAIR_OF = {form: pair for pair in (*_PAIRS, *_COMPOUNDS) for form in pair}
# All that is attached to the id is looked up, since 가방 and 이다 only begin like a particle.
_ATTACHED = re.compile(r"[\uac00-\ud7a3]+")
_DETERMINED = re.compile(
    r"(?:\b(?:an?|the|this|these|those|my|your|his|her|its|our|their|each|every|another|one|two|no|some)|\w['’]s) $",
    re.IGNORECASE,
)
_SENTENCE_START = re.compile(r"(?:^|[.!?]\s+|\n)$")
_FINAL_RIEUL = 8
# Digits and the letters of 형사1 and 행인A are read by their Korean names.
_READ_AS = dict(zip("0123456789LMNR", "영일이삼사오육칠팔구엘엠엔알", strict=True))
_LATIN_FINALS = (("l", "엘"), ("le", "엘"), ("m", "엠"), ("n", "엔"), ("ne", "엔"), ("ng", "영"), ("ck", "육"))


def readable_text(plan: Plan, shot: Shot, text: str | None = None) -> str:
    """The shot's main text, or another text of that shot such as a variation. An unknown id stays as it is."""
    text = shot.prompt if text is None else text
    states = [f":{member.state}" for member in shot.cast if member.state]
    parts, done = [], 0
    for mention in mentions(text):
        if mention.start < done or (name := _name(plan, mention)) is None:
            continue
        parts += [text[done : mention.start], _article(text, mention, name), name]
        done = mention.end + max((len(state) for state in states if text.startswith(state, mention.end)), default=0)
        if attached := _ATTACHED.match(text, done):
            parts.append(_agreeing(attached[0], name))
            done = attached.end()
    return "".join([*parts, text[done:]])


def name_of(plan: Plan, id_: str) -> str:
    """An entity's name, or for a plate its location's. Anything else is its own name."""
    plate = plan.plate_by_id.get(id_)
    entity = plan.entity_by_id.get(plate.location if plate else id_)
    return entity.name if entity else id_


def _name(plan: Plan, mention: Mention) -> str | None:
    return name_of(plan, mention.id) if mention.id in plan.entity_by_id or mention.id in plan.plate_by_id else None


def _article(text: str, mention: Mention, name: str) -> str:
    """An id stands for a whole phrase, so in English `P01` named "kimchi tub" reads as "the kimchi tub"."""
    if mention.id[0] == ID_LETTER[EntityKind.CHARACTER] or not ("a" <= name[0] <= "z") or has_hangul(text):
        return ""
    before = text[: mention.start]
    if _DETERMINED.search(before) or _DETERMINED.match(f"{name.split()[0]} "):
        return ""
    return "The " if _SENTENCE_START.search(before) else "the "


def _agreeing(particle: str, name: str) -> str:
    pair, final = _PAIR_OF.get(particle), _final_consonant(name)
    if pair is None or final is None:
        return particle
    after_consonant, after_vowel = pair
    return after_vowel if final == 0 or (final == _FINAL_RIEUL and after_vowel[0] == "로") else after_consonant


def _final_consonant(name: str) -> int | None:
    """Unicode's index of the last consonant that is spoken, 0 for a vowel, or `None` where spelling does not tell."""
    # A particle follows the word before a bracket: 민준(30대)은.
    spoken = re.sub(r"(?<=\S)\s*\([^()]*\)$", "", unicodedata.normalize("NFC", name))
    last = re.search(r"(?:[A-Za-z]+|[^\W_])(?=[\W_]*$)", spoken)
    if last is None:
        return None
    sound = _READ_AS.get(last[0].upper(), last[0])
    if sound.isascii():
        sound = next((read for ending, read in _LATIN_FINALS if sound.lower().endswith(ending)), "아")
    return (ord(sound) - ord("가")) % 28 if "가" <= sound <= "힣" else None

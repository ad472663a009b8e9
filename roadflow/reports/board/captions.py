"""A shot's text as a crew reads it: names in place of ids."""

import re

from roadflow.plan.ids import ID_LETTER, Mention, mentions
from roadflow.plan.language import has_hangul
from roadflow.plan.model import Plan, Shot
from roadflow.plan.particles import agreeing
from roadflow.plan.vocabulary import EntityKind

# All that is attached to the id is looked up, since 가방 and 이다 only begin like a particle.
_ATTACHED = re.compile(r"[\uac00-\ud7a3]+")
_DETERMINED = re.compile(
    r"(?:\b(?:an?|the|this|these|those|my|your|his|her|its|our|their|each|every|another|one|two|no|some)|\w['’]s) $",
    re.IGNORECASE,
)
_SENTENCE_START = re.compile(r"(?:^|[.!?]\s+|\n)$")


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
            parts.append(agreeing(attached[0], name))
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

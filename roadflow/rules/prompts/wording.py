"""Turns ids into words: "the ... from Reference image N" when attached, and a description when not."""

from roadflow.core.hashing import digest
from roadflow.plan.ids import Mention, defuse_ids, look_id, replace_mentions
from roadflow.plan.model import CastMember, Entity, Plan, Plate, Shot
from roadflow.plan.vocabulary import EntityKind, Presence, Setting, TimeOfDay
from roadflow.rules.prompts.pack import Pack
from roadflow.rules.references.payload import LabeledRefPayload, Reference
from roadflow.rules.references.phrases import defuse_phrases
from roadflow.rules.references.roles import PREVIOUS_ROLES


class Wording:
    """The words for one request. It notes what it read, so that a stale picture can say what changed."""

    def __init__(self, plan: Plan, pack: Pack, payload: LabeledRefPayload, shot: Shot | None = None) -> None:
        self.plan = plan
        self.payload = payload
        self._pack = pack
        self._shot = shot
        self._read: dict[str, dict[str, str]] = {}

    def fixed(self, key: str, **values: object) -> str:
        return self._pack.text(f"pictures.{key}", **values)

    def note(self, source: str, text: str, part: str = "") -> str:
        self._read.setdefault(source, {})[part] = text
        return text

    def inputs(self) -> dict[str, str]:
        return {source: digest(parts)[:12] for source, parts in self._read.items()}

    def picture(self, number: int) -> str:
        return self.fixed("picture", number=number)

    def number_of(self, id_: str) -> int | None:
        return next((number for number, each in self.payload.numbered() if id_ in each.stands_for), None)

    def captions(self) -> list[str]:
        return [
            self.fixed("caption", picture=self.picture(number), label=self._caption(each))
            for number, each in self.payload.numbered()
        ]

    def _caption(self, reference: Reference) -> str:
        """An earlier still's says nothing of its shot, which may be edited while its approved picture stays."""
        if reference.role in PREVIOUS_ROLES:
            return self.fixed("earlier_frame")
        return " ".join(self.label(reference.label).split())

    def label(self, text: str) -> str:
        """A name or a label is never read, so what looks like an id or a fixed phrase in one is only text."""
        return defuse_phrases(defuse_ids(text))

    def style(self) -> str:
        style = self.note("the style", self.plain(self.plan.style))
        return self.fixed("style", style=style) if style else ""

    def light(self, time: TimeOfDay | None, setting: Setting | None) -> str:
        parts = [self.fixed(f"{name}.{value}") for name, value in (("setting", setting), ("time", time)) if value]
        return self.note("the time of day", self.fixed("light", light=", ".join(parts)) if parts else "")

    def rewritten(self, text: str) -> str:
        """A shot's own text. An id that nothing resolves stays, for `prompt_residue` to find."""
        states = tuple(member.state for member in self._shot.cast if member.state) if self._shot else ()
        return replace_mentions(text, self._mentioned, states)

    def gaze_target(self, text: str) -> str:
        """Someone who is looked at and is not in the cast is out of frame, and so is not described."""
        return replace_mentions(text, self._gazed_at)

    def plain(self, text: str) -> str:
        """A description. An id in it becomes a name, because descriptions may mention each other."""
        return replace_mentions(text, self._named)

    def described(self, entity: Entity) -> str:
        name, description = self.label(entity.name), self.plain(entity.description).rstrip(".")
        words = self.fixed("words.described", name=name, description=description) if description else name
        return self.note(f"{entity.kind} {entity.id}", words, "description")

    def plate_description(self, plate: Plate) -> str:
        return self.note(f"plate {plate.id}", self.plain(plate.description))

    def cues(self, entity: Entity) -> list[str]:
        lines = [
            self.fixed(key, cues="; ".join(map(self.plain, cues)))
            for key, cues in (("required_cues", entity.required_cues), ("forbidden_cues", entity.forbidden_cues))
            if cues
        ]
        self.note(f"{entity.kind} {entity.id}", "\n".join(lines), "cues")
        return lines

    def entity(self, entity: Entity, id_: str | None = None) -> str:
        if (number := self.number_of(id_ or entity.id)) is None:
            return self.described(entity)
        return self.fixed(f"attached.{entity.kind}", picture=self.picture(number))

    def member(self, member: CastMember) -> str:
        if member.presence is Presence.OFF_CAMERA:
            return self.fixed("words.off_camera")
        words, sheet = self.entity(self.plan.entity_by_id[member.id]), self.number_of(member.id)
        look = look_id(member.id, member.outfit)
        if member.outfit and (sheet is None or self.number_of(look) != sheet):
            outfit = self.entity(self.plan.entity_by_id[member.outfit], look)
            words = self.fixed("words.wearing", person=words, outfit=outfit)
        if member.state and sheet is None:
            words = self.fixed("words.in_state", person=words, state=self.plain(member.state))
        return words

    def _mentioned(self, mention: Mention) -> str | None:
        if self._shot and (member := self._shot.member(mention.id)):
            return self.member(member)
        if plate := self.plan.plate_by_id.get(mention.id):
            return self.entity(self.plan.entity_by_id[plate.location])
        entity = self.plan.entity_by_id.get(mention.id)
        return self.entity(entity) if entity else None

    def _gazed_at(self, mention: Mention) -> str | None:
        entity = self.plan.entity_by_id.get(mention.id)
        is_absent = entity and entity.kind is EntityKind.CHARACTER and not (self._shot and self._shot.member(entity.id))
        return self.fixed("words.off_camera") if is_absent else self._mentioned(mention)

    def _named(self, mention: Mention) -> str | None:
        plate = self.plan.plate_by_id.get(mention.id)
        entity = self.plan.entity_by_id.get(plate.location if plate else mention.id)
        return self.note(f"{entity.kind} {entity.id}", self.label(entity.name), "name") if entity else None


def paragraphs(*blocks: str | list[str]) -> str:
    texts = (block if isinstance(block, str) else "\n".join(filter(None, block)) for block in blocks)
    return "\n\n".join(filter(None, texts))

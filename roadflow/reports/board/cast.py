"""The cast-and-sets page's sections: every look, outfit, prop and plate, under its id."""

from collections.abc import Iterator
from dataclasses import dataclass

from roadflow.core.findings import Finding
from roadflow.core.pictures import own_picture
from roadflow.plan.ids import LOOK_ID, split_look
from roadflow.plan.model import Entity, Plan, Plate
from roadflow.plan.vocabulary import EntityKind
from roadflow.reports.board.captions import name_of
from roadflow.reports.board.cards import Caption, Card, PicturelessEntry, Remark, Section, Words, card_of, phrase
from roadflow.reports.board.links import Links
from roadflow.rules.specs import Kind
from roadflow.stills.dependencies import inputs_first
from roadflow.stills.resolved import ResolvedPicture, State
from roadflow.stills.resolver import SHEET_RATIO
from roadflow.stills.snapshot import EpisodeSnapshot

_HEADINGS = {
    EntityKind.CHARACTER: "cast",
    EntityKind.LOCATION: "sets",
    EntityKind.PROP: "props",
    EntityKind.OUTFIT: "outfits",
}


def subject_pictures(snapshot: EpisodeSnapshot) -> list[ResolvedPicture]:
    """The sheets and plates that stills need, and those that were drawn although no still needs them."""
    plan, resolver = snapshot.plan, snapshot.resolver
    drawable = [each for each in plan.entities if each.kind in (EntityKind.CHARACTER, EntityKind.PROP)]
    parts: list[Entity | Plate] = [*drawable, *plan.plates]
    looks = {member.look: None for shot in plan.shots for member in shot.cast if member.look != member.id}
    owners = [*(each.id for each in parts if not each.image), *looks]
    drawn = [resolver.resolve(owner) for owner in owners if resolver.inventory.takes(owner)]
    return [resolved for resolved in inputs_first([*snapshot.subjects, *drawn]) if resolved.spec.kind is not Kind.STILL]


def cast_sections(snapshot: EpisodeSnapshot, links: Links, resolved_pictures: list[ResolvedPicture]) -> list[Section]:
    catalogue = _Catalogue(snapshot, links, {resolved.owner: resolved for resolved in resolved_pictures})
    sections = (catalogue.section(kind, heading) for kind, heading in _HEADINGS.items())
    return [section for section in sections if section.cards or section.rows]


@dataclass(frozen=True)
class _Catalogue:
    snapshot: EpisodeSnapshot
    links: Links
    resolved_pictures: dict[str, ResolvedPicture]

    def section(self, kind: EntityKind, heading: str) -> Section:
        entities = [entity for entity in self.snapshot.plan.entities if entity.kind is kind]
        entries = [entry for entity in entities for entry in self._entries(entity)]
        return Section(
            id=heading,
            number=None,
            heading=phrase(heading),
            cards=[entry for entry in entries if isinstance(entry, Card)],
            rows=[entry for entry in entries if isinstance(entry, PicturelessEntry)],
            aspect_ratio=None if kind is EntityKind.LOCATION else SHEET_RATIO,
        )

    def _entries(self, entity: Entity) -> Iterator[Card | PicturelessEntry]:
        plan = self.snapshot.plan
        yield self._entry(entity, _entity_caption(entity))
        if entity.kind is EntityKind.CHARACTER:
            for look in sorted(owner for owner in self.resolved_pictures if _is_look_of(owner, entity.id)):
                yield card_of(self.snapshot, self.links, self.resolved_pictures[look], _look_caption(plan, look))
        for plate in plan.plates:
            if plate.location == entity.id:
                yield self._entry(plate, _plate_caption(plan, plate))

    def _entry(self, part: Entity | Plate, caption: Caption) -> Card | PicturelessEntry:
        if part.id in self.resolved_pictures:
            return card_of(self.snapshot, self.links, self.resolved_pictures[part.id], caption)
        if part.image is None:
            return PicturelessEntry(part.id, name_of(self.snapshot.plan, part.id), part.description)
        picture, file_name = own_picture(part.image)
        image = self.links.brought(picture)
        lost = Remark(State.FAILED, phrase("lost"), [Finding(file_name, "import the plan again, with its pictures")])
        return Card(
            part.id, caption, self.links.thumbnail(picture), image, None, ["from_plan"], [] if image else [lost]
        )


def _is_look_of(owner: str, character: str) -> bool:
    return owner != character and (look := LOOK_ID.fullmatch(owner)) is not None and look[1] == character


def _entity_caption(entity: Entity) -> Caption:
    characters = [entity.id] if entity.kind is EntityKind.CHARACTER else []
    location = entity.id if entity.kind is EntityKind.LOCATION else None
    return Caption(entity.name, [entity.id], entity.description, characters, location)


def _look_caption(plan: Plan, look: str) -> Caption:
    character, outfit, state = split_look(look)
    worn = plan.entity_by_id[outfit] if outfit else None
    words = [worn.name if worn else None, state or (worn.description if worn else None)]
    return Caption(name_of(plan, character), [look], " · ".join(filter(None, words)), [character])


def _plate_caption(plan: Plan, plate: Plate) -> Caption:
    facts: list[Words] = [plate.id, *([phrase(plate.time)] if plate.time else [])]
    if plate.parent:
        facts.append(phrase("made_from", plate.parent))
    return Caption(name_of(plan, plate.id), facts, plate.description, location=plate.location)

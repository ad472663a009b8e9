"""The references and prompts of sheets and plates. Each is made from the one before it, and says only what differs."""

from roadflow.plan.ids import look_id, split_look
from roadflow.plan.model import Entity, Plan, Plate
from roadflow.rules.prompts.wording import Wording, paragraphs
from roadflow.rules.references import producers
from roadflow.rules.references.payload import LabeledRefPayload


def look_payload(plan: Plan, look: str) -> LabeledRefPayload:
    character, outfit, state = split_look(look)
    if state:
        return LabeledRefPayload([producers.look_reference(plan, look_id(character, outfit))])
    if outfit is None:
        return LabeledRefPayload([])
    entity = plan.entity_by_id[outfit]
    garment = [producers.garment_reference(entity, character)] if entity.image else []
    return LabeledRefPayload([producers.look_reference(plan, character), *garment])


def plate_payload(plan: Plan, plate: Plate) -> LabeledRefPayload:
    if plate.parent:
        return LabeledRefPayload([producers.plate_reference(plan, plan.plate_by_id[plate.parent])])
    location = plan.entity_by_id[plate.location]
    return LabeledRefPayload([producers.location_reference(location)] if location.image else [])


def look_text(wording: Wording, look: str) -> str:
    character, outfit, state = split_look(look)
    if state:
        return wording.fixed("sheet.state", picture=wording.picture(1), state=wording.plain(state))
    entity = wording.plan.entity_by_id[outfit or character]
    if outfit is None:
        return paragraphs([wording.fixed("sheet.character", subject=wording.described(entity)), *wording.cues(entity)])
    dressed = wording.fixed("sheet.outfit", picture=wording.picture(1), outfit=wording.described(entity))
    garment = wording.fixed("sheet.garment", picture=wording.picture(2)) if entity.image else ""
    return paragraphs([dressed, garment, *wording.cues(entity)])


def prop_text(wording: Wording, prop: Entity) -> str:
    return paragraphs([wording.fixed("sheet.prop", subject=wording.described(prop)), *wording.cues(prop)])


def plate_text(wording: Wording, plate: Plate) -> str:
    location, description = wording.plan.entity_by_id[plate.location], wording.plate_description(plate)
    if plate.parent:
        lines = [wording.fixed("plate.child", picture=wording.picture(1), description=description)]
    else:
        lines = [
            wording.fixed("plate.first", place=wording.described(location)),
            wording.fixed("plate.location_picture", picture=wording.picture(1)) if location.image else "",
            wording.fixed("plate.view", description=description) if description else "",
        ]
    return paragraphs([*lines, wording.light(plate.time, plate.setting), *wording.cues(location)])


def sheet_prompt(wording: Wording, text: str, closing: str | None) -> str:
    """`closing` is the pack's entry for the layout that follows the text."""
    return paragraphs(wording.style(), wording.captions(), text, wording.fixed(closing) if closing else "")

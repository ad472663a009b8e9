"""The prompts of sheets and plates. Each is made from the one before it, and says only what differs."""

from roadflow.plan.ids import LOOK_ID, split_look
from roadflow.plan.model import Entity, Plan, Plate
from roadflow.rules.prompts.composer import Composition
from roadflow.rules.prompts.pack import Pack
from roadflow.rules.prompts.packs.v1.wording import WordingV1
from roadflow.rules.prompts.wording import paragraphs
from roadflow.rules.references.payload import LabeledRefPayload


def compose_subject(plan: Plan, pack: Pack, payload: LabeledRefPayload, subject: str) -> Composition:
    wording = WordingV1(plan, pack, payload)
    if plate := plan.plate_by_id.get(subject):
        text, layout = _plate_text(wording, plate), wording.fixed("plate.empty")
    elif LOOK_ID.fullmatch(subject):
        text, layout = _look_text(wording, subject), wording.fixed("sheet.turnaround")
    else:
        text, layout = _prop_text(wording, plan.entity_by_id[subject]), ""

    def compose(text: str) -> str:
        return paragraphs(wording.style(), wording.captions(), text, layout)

    return Composition((text,), (compose(text),), tuple(wording.captions()), wording.inputs(), compose)


def _look_text(wording: WordingV1, look: str) -> str:
    character, outfit, state = split_look(look)
    if state:
        return wording.fixed("sheet.state", picture=wording.picture(1), state=wording.plain(state))
    entity = wording.plan.entity_by_id[outfit or character]
    if outfit is None:
        return paragraphs([wording.fixed("sheet.character", subject=wording.described(entity)), *wording.cues(entity)])
    dressed = wording.fixed("sheet.outfit", picture=wording.picture(1), outfit=wording.described(entity))
    garment = wording.fixed("sheet.garment", picture=wording.picture(2)) if entity.image else ""
    return paragraphs([dressed, garment, *wording.cues(entity)])


def _prop_text(wording: WordingV1, prop: Entity) -> str:
    return paragraphs([wording.fixed("sheet.prop", subject=wording.described(prop)), *wording.cues(prop)])


def _plate_text(wording: WordingV1, plate: Plate) -> str:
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

"""A spec's staging as fields, for the sketch renderer."""

from roadflow.plan.ids import LOOK_ID, look_id, split_look
from roadflow.plan.model import CastMember, Entity, Plan, Shot
from roadflow.plan.plates import plate_light
from roadflow.providers.layout import (
    Figure,
    Item,
    Layout,
    LookLayout,
    PlateLayout,
    PropLayout,
    StillLayout,
    StyledLayout,
    Subject,
)
from roadflow.rules.references.payload import LabeledRefPayload
from roadflow.rules.references.roles import BACKGROUND_ROLES, RefRole
from roadflow.rules.specs import Spec


def layout_of(plan: Plan, spec: Spec) -> Layout | StyledLayout:
    if spec.shot is not None:
        return _still(plan, spec.shot, spec.payload)
    layout = _sheet_or_plate(plan, spec)
    return StyledLayout(layout) if spec.payload and spec.payload[-1].role is RefRole.FALLBACK else layout


def _sheet_or_plate(plan: Plan, spec: Spec) -> LookLayout | PropLayout | PlateLayout:
    entities = plan.entity_by_id
    if plate := plan.plate_by_id.get(spec.subject):
        return PlateLayout(
            plate.id, _subject(entities[plate.location]), plate.description, *plate_light(plan, plate.id)
        )
    if not LOOK_ID.fullmatch(spec.subject):
        return PropLayout(_subject(entities[spec.subject]))
    character, outfit, state = split_look(spec.subject)
    # Like the prompt, a derived sheet's layout holds only the words of what it changes.
    return LookLayout(
        _subject(entities[character], described=not (outfit or state)),
        _subject(entities[outfit], described=not state) if outfit else None,
        state,
    )


def _subject(entity: Entity, *, described: bool = True) -> Subject:
    return Subject(entity.id, entity.name, entity.description if described else "")


def _still(plan: Plan, shot: Shot, payload: LabeledRefPayload) -> StillLayout:
    time, setting = plate_light(plan, shot.plate)
    return StillLayout(
        framing=shot.framing,
        focus=shot.focus,
        angle=shot.angle,
        background=next((each.role for each in payload if each.role in BACKGROUND_ROLES), None),
        time=time,
        setting=setting,
        figures=tuple(_figure(plan, member, payload) for member in shot.visible_cast),
        items=tuple(
            Item(prop.id, plan.entity_by_id[prop.id].name, _number(payload, prop.id), prop.position)
            for prop in shot.props
        ),
        extras=tuple(number for number, each in payload.numbered() if each.role is RefRole.FALLBACK),
    )


def _figure(plan: Plan, member: CastMember, payload: LabeledRefPayload) -> Figure:
    sheet, dressed = _number(payload, member.id), _number(payload, look_id(member.id, member.outfit))
    return Figure(
        id=member.id,
        name=plan.entity_by_id[member.id].name,
        presence=member.presence,
        picture=sheet,
        garment=dressed if dressed != sheet else None,
        position=member.position,
        depth=member.depth,
        facing=member.facing,
        moving=member.moving,
        gaze_target=member.gaze_target,
    )


def _number(payload: LabeledRefPayload, id_: str) -> int | None:
    return next((number for number, each in payload.numbered() if id_ in each.stands_for), None)

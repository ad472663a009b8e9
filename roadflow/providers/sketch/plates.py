"""Plates: a place drawn afresh, or its parent's picture in another light or view."""

from random import Random

from PIL import Image, ImageOps, ImageStat

from roadflow.plan.vocabulary import Angle, Setting, TimeOfDay
from roadflow.providers.layout import PlateLayout
from roadflow.providers.sketch.colours import LAMPLIGHT, WHITE, gradient, light_at, lit, mix
from roadflow.providers.sketch.marks import add_glow, without_footer
from roadflow.providers.sketch.notes import AttachedSketch, Notes, PlaceNote, seed_of
from roadflow.providers.sketch.outdoors import draw_outdoors
from roadflow.providers.sketch.pen import OVERSAMPLE
from roadflow.providers.sketch.rooms import draw_room
from roadflow.providers.sketch.space import Camera, Space

_DAYLIGHT_LEVEL = 150


def draw_plate(
    layout: PlateLayout, parent: AttachedSketch | None, size: tuple[int, int], hand: Random
) -> tuple[Image.Image, Notes]:
    inherited = (parent and parent.notes) or Notes()
    if parent and inherited.place is None:
        bleed, centre = hand.uniform(0.02, 0.05), (hand.uniform(0.4, 0.6), 0.5)
        photo = ImageOps.fit(without_footer(parent.image), size, Image.Resampling.BILINEAR, bleed, centre)
        return relit(photo, layout.time), Notes(where=layout.location.name, time=layout.time)
    place = _place(layout, inherited)
    time = layout.time or inherited.time
    return draw_place(place, time, None, size, hand), Notes(
        place=place, where=inherited.where or layout.location.name, time=time
    )


def draw_place(
    place: PlaceNote, time: TimeOfDay | None, angle: Angle | None, size: tuple[int, int], hand: Random
) -> Image.Image:
    light, large = light_at(time), (size[0] * OVERSAMPLE, size[1] * OVERSAMPLE)
    sky = gradient(large, light.zenith, light.horizon, light.horizon)
    space = Space(sky, Camera.at(large, angle, place.turn), light, hand)
    (draw_room if place.setting is Setting.INTERIOR else draw_outdoors)(space, place)
    image = space.image.reduce(OVERSAMPLE)
    for centre, radius in space.glows:
        add_glow(image, centre, radius, radius, LAMPLIGHT)
    return image


def relit(picture: Image.Image, time: TimeOfDay | None) -> Image.Image:
    """A picture of unknown hour in the light of `time`. One that is dark already is not darkened twice."""
    level = ImageStat.Stat(picture.resize((16, 16), Image.Resampling.NEAREST).convert("L")).mean[0]
    return lit(picture, mix(WHITE, light_at(time).on_set, min(1, level / _DAYLIGHT_LEVEL)))


def _place(layout: PlateLayout, parent: Notes) -> PlaceNote:
    if parent.place is None:
        return PlaceNote(
            location=layout.location.id,
            seed=seed_of(layout.location.description),
            setting=layout.setting or Setting.INTERIOR,
        )
    if layout.setting not in (None, parent.place.setting):
        return parent.place.model_copy(update={"setting": layout.setting, "turn": 0})
    if (layout.time or parent.time or TimeOfDay.DAY) is not (parent.time or TimeOfDay.DAY):
        return parent.place
    # At the same hour, the only reason for another plate is another view.
    turns = [turn for turn in (-20, -11, 11, 20) if abs(turn - parent.place.turn) > 10]
    return parent.place.model_copy(update={"turn": turns[seed_of(layout.id) % len(turns)]})

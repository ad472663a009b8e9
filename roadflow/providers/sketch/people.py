"""What a look looks like. Nothing here can know a person's age or sex, so the designs avoid saying."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from random import Random
from typing import TypeVar

from roadflow.providers.sketch.colours import INK, Colour, darker, mix, palette, rgb
from roadflow.providers.sketch.notes import Look, number_of, seed_of

_Choice = TypeVar("_Choice")


class Hair(Enum):
    BOB = auto()
    PARTED = auto()
    CAP = auto()
    CURLS = auto()
    KNOT = auto()
    SPIKES = auto()
    TAIL = auto()
    BEANIE = auto()
    SHAG = auto()
    CROP = auto()
    BRIM = auto()
    BOWL = auto()


class Cut(Enum):
    JUMPER = auto()
    JACKET = auto()
    HOODIE = auto()
    COAT = auto()
    STRIPES = auto()
    VEST = auto()
    APRON = auto()


@dataclass(frozen=True, slots=True)
class Person:
    hair: Hair
    hair_colour: Colour
    skin: Colour
    own_colour: Colour
    """Worn in some form with every outfit, and shown on the name tag."""
    stature: float
    build: float
    glasses: bool
    jaw: float
    eyes: float
    cut: Cut
    top: Colour
    trousers: Colour
    ink: Colour = INK
    stain: Colour | None = None


_OWN_COLOURS = palette("d1493f 2f6fb5 e5a823 8a56ac 2f9467 ea7a30 27aeb8 df6fa0 86a832 36407f 8f5a36 e9e2cf 6d7b85")
_HAIR_COLOURS = palette("2f2a35 4b352b 38323a b9b7bd 7b452a 2d3142 a8642f 57402f c9a25a 332c2c 6b6660")
_SKINS = palette("f6d7bb ecc5a0 dfb088 f2cfb4 d39e76 f0cba8 c48d66")
_OUTFIT_COLOURS = palette("4f8a66 34436b 9a5f86 e3b93c b5553c 5aa0c4 b89a6e 55565e d98c8c 7b7f3c 7a2f3f")
_OUTFIT_CUTS = (Cut.HOODIE, Cut.JACKET, Cut.VEST, Cut.COAT, Cut.STRIPES, Cut.APRON)
_OWN_CUTS = (Cut.JUMPER, Cut.JACKET, Cut.VEST, Cut.JUMPER, Cut.STRIPES, Cut.HOODIE, Cut.COAT)
_TROUSERS = palette("44506b 4b4850 7a6b58 36394a 66758a")
_STAINS = palette("3b8fd4 2a9db5 5f83d6")
_STATURES = (0.97, 1.05, 1.01, 0.92, 0.99, 1.04, 0.95, 1.02)
_BUILDS = (0.9, 1.02, 1.12, 1.04, 0.94)
_PENCIL = rgb("aeadb2")


def person_of(look: Look) -> Person:
    person = _bare(look)
    if look.outfit is not None or look.cloth is not None:
        person = _dressed(person, look)
    if look.state is not None:
        stain = _pick(_STAINS, seed_of(look.state))
        person = replace(person, stain=stain, top=darker(person.top, 0.15), trousers=darker(person.trousers, 0.25))
    return person


def muted(person: Person) -> Person:
    """Someone who came with no picture is pencilled in, so that a missing reference shows."""
    return replace(
        person,
        hair_colour=mix(person.hair_colour, _PENCIL, 0.62),
        skin=mix(person.skin, rgb("dcdadb"), 0.7),
        own_colour=mix(person.own_colour, _PENCIL, 0.85),
        top=mix(person.top, _PENCIL, 0.85),
        trousers=mix(person.trousers, _PENCIL, 0.7),
        ink=rgb("66636d"),
    )


def _bare(look: Look) -> Person:
    # The tables' lengths differ, so ids far apart still get a combination of their own.
    number, details = number_of(look.character), Random(look.seed)
    return Person(
        hair=_pick(tuple(Hair), number),
        hair_colour=_pick(_HAIR_COLOURS, number),
        skin=_pick(_SKINS, number),
        own_colour=_pick(_OWN_COLOURS, number),
        stature=_pick(_STATURES, number),
        build=_pick(_BUILDS, number),
        glasses=number % 5 == 1,
        jaw=_pick(_BUILDS, number) + details.uniform(-0.05, 0.05),
        eyes=details.uniform(0.88, 1.1),
        cut=_pick(_OWN_CUTS, number),
        top=_pick(_OWN_COLOURS, number),
        trousers=details.choice(_TROUSERS),
    )


def _dressed(person: Person, look: Look) -> Person:
    number, details = number_of(look.outfit or "O04"), Random(look.outfit_seed)
    top = look.cloth or mix(_pick(_OUTFIT_COLOURS, number), details.choice(_TROUSERS), details.uniform(0, 0.12))
    return replace(person, cut=_pick(_OUTFIT_CUTS, number), top=top, trousers=details.choice(_TROUSERS))


def _pick(choices: tuple[_Choice, ...], number: int) -> _Choice:
    return choices[number % len(choices)]

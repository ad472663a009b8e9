"""Faces and hair. A head runs from y = 0 at the crown to 1 at the chin."""

import cmath
import math
from dataclasses import dataclass

from roadflow.providers.sketch.colours import PAPER, WHITE, darker, lighter, mix, rgb
from roadflow.providers.sketch.pen import Pen, mirrored, path, ring
from roadflow.providers.sketch.people import Hair, Person
from roadflow.providers.sketch.poses import Pose, View

_FACE_HALF = "0,.04 .27,.11 .365,.35 .36,.62 .295,.83 .14,.97 0,1.01"
_FACE_TURNED = (
    "0,.08 .23,.17 .35,.36 .38,.47 .362,.57 .378,.69 .335,.86 .24,.99 .13,1 -.08,.92 -.25,.75 -.38,.5 -.3,.12"
)
_HAIRLINE_HIGH = ".35,.56! .32,.38 .22,.26 0,.22 -.22,.26 -.32,.38 -.35,.56!"
_HAIRLINE_HAT = ".35,.58! .31,.42! -.31,.42! -.35,.58!"


@dataclass(frozen=True, slots=True)
class _Style:
    fringe: str
    """From the right temple to the left, as seen from the front."""
    volume: float = 1
    length: float = 0.56
    ripple: float = 0


_STYLES = {
    Hair.BOB: _Style(
        ".3,.98! .325,.7 .29,.43! .16,.41 .1,.29! .05,.41! -.12,.42 -.29,.44! -.325,.7 -.3,.98!", 1.1, 0.98
    ),
    Hair.PARTED: _Style(".35,.57! .31,.4 .19,.23! .04,.35 -.16,.41! -.12,.35! -.31,.43! -.35,.57!", 1.04),
    Hair.CAP: _Style(_HAIRLINE_HAT),
    Hair.CURLS: _Style(
        ".35,.6! .29,.42! .24,.32! .15,.33 .09,.27! 0,.31 -.09,.27! -.15,.33 -.24,.32! -.29,.42! -.35,.6!",
        1.16,
        0.62,
        0.07,
    ),
    Hair.KNOT: _Style(".35,.56! .28,.38 .12,.29 0,.19! -.12,.29 -.28,.38 -.35,.56!", 0.98),
    Hair.SPIKES: _Style(
        ".35,.56! .3,.33! .2,.39! .15,.28! .04,.38! -.02,.27! -.14,.37! -.2,.28! -.3,.36! -.35,.56!", 1.02, 0.56, 0.17
    ),
    Hair.TAIL: _Style(".35,.6! .27,.44 .02,.35 -.15,.22! -.28,.36 -.35,.58!"),
    Hair.BEANIE: _Style(_HAIRLINE_HAT),
    Hair.SHAG: _Style(".36,.9! .31,.6 .2,.38 .02,.22! -.05,.37! -.1,.28! -.24,.42 -.31,.62 -.36,.9!", 1.12, 0.86),
    Hair.CROP: _Style(_HAIRLINE_HIGH, 0.97),
    Hair.BRIM: _Style(_HAIRLINE_HAT),
    Hair.BOWL: _Style(".35,.58! .32,.42! 0,.4 -.32,.42! -.35,.58!", 1.12),
}


def draw_hair_behind(pen: Pen, person: Person, pose: Pose) -> None:
    """What the neck and shoulders cover."""
    style, colour = _STYLES[person.hair], person.hair_colour
    turned = pose.view is View.SIDE
    if style.length > 0.7:
        pen.shape([*_dome(person, pose), complex(0, style.length + 0.04)], darker(colour, 0.35))
    if person.hair is Hair.KNOT:
        pen.oval(complex(-0.2 * turned, -0.08), 0.17, 0.15, colour)
    if person.hair is Hair.TAIL:
        tail = pen.within(lambda point: point + (0 if turned else 0.08))
        tail.shape("-.35,.22 -.58,.26 -.69,.55 -.64,.9 -.52,1.15! -.49,.8 -.42,.5", colour)


def draw_head(pen: Pen, person: Person, pose: Pose) -> None:
    if pose.view is View.BACK:
        _back_of_head(pen, person, pose)
    else:
        _skin(pen, person, pose)
        _features(pen.within(lambda point: point + 0.028j * pose.tilt), person, pose)
        _hair(pen, person, pose)
    _hat(pen, person, pose)


def _turn(point: complex, pose: Pose) -> complex:
    """Where a point of the face goes when the head turns."""
    if pose.view is not View.SIDE:
        return point
    return complex(0.18 + point.real * 0.77 - 0.68 * point.real**2, point.imag)


def _skin(pen: Pen, person: Person, pose: Pose) -> None:
    turned = pose.view is View.SIDE
    outline = path(_FACE_TURNED) if turned else mirrored(path(_FACE_HALF))
    outline = [
        complex(p.real * (1 + (person.jaw - 1) * (p.imag > 0.8 and not (turned and p.real > 0))), p.imag)
        for p in outline
    ]
    if not turned:
        _ears(pen, person, (-0.375, 0.375))
    pen.shape(outline, mix(person.skin, rgb("a85f50"), 0.2))
    pen.shape([complex(p.real * 0.91 + 0.031, max(p.imag * 0.992, 0.3)) for p in outline], person.skin, 0)


def _ears(pen: Pen, person: Person, places: tuple[float, ...]) -> None:
    for x in places:
        pen.oval(complex(x, 0.63), 0.052, 0.088, person.skin, 0.8)
        pen.stroke([complex(x + 0.015, 0.585), complex(x - 0.018, 0.615), complex(x + 0.005, 0.675)], 0.5)


def _features(pen: Pen, person: Person, pose: Pose) -> None:
    face = pen.within(lambda point: _turn(point, pose))
    blush = mix(person.skin, rgb("e0705f"), 0.15)
    for side in (-1, 1):
        face.oval(complex(0.21 * side, 0.72), 0.065, 0.035, blush, 0)
        _eye(face, person, pose, side)
    if pose.view is View.SIDE:
        pen.stroke(".215,.57 .24,.65 .285,.715! .25,.745 .205,.748", 0.85)
    else:
        pen.shape("-.025,.6 -.05,.72 -.01,.745 -.015,.68", mix(person.skin, rgb("a85f50"), 0.2), 0)
        pen.stroke("-.045,.728 0,.75 .045,.728", 0.75)
    face.shape("-.07,.85! 0,.838 .07,.85! 0,.882", mix(person.skin, rgb("c0504d"), 0.4), 0)
    face.stroke("-.095,.843 -.035,.849 0,.853 .035,.849 .095,.843", 0.9)
    if person.glasses:
        _glasses(face)
    if person.stain:
        for start in (-0.27 + 0.68j, -0.21 + 0.71j, 0.23 + 0.69j):
            face.stroke([start, start + 0.06j, start + 0.012 + 0.11j], 1.5, person.stain)


def _eye(face: Pen, person: Person, pose: Pose, side: int) -> None:
    centre = complex(0.165 * side, 0.58)
    eye = face.within(lambda point: centre + complex(point.real * side, point.imag * person.eyes))
    eye.shape("-.075,.012! -.035,-.032 .03,-.036 .082,0! .035,.034 -.03,.034", mix(PAPER, WHITE, 0.5), 0)
    iris = complex((0.018 if pose.view is View.SIDE else 0.028 * pose.glance) * side, -0.002)
    eye.oval(iris, 0.039, 0.037, mix(person.ink, rgb("7a4e30"), 0.5), 0)
    eye.oval(iris, 0.021, 0.021, person.ink, 0)
    eye.oval(iris + complex(0.014 * side, -0.012), 0.009, 0.009, WHITE, 0)
    eye.stroke("-.08,.014 -.036,-.031 .03,-.036 .095,.004", 1.5)
    eye.stroke("-.03,.037 .03,.037 .07,.016", 0.4)
    eye.stroke("-.085,-.094 .01,-.116 .1,-.092", 1.9, darker(person.hair_colour, 0.4))


def _glasses(face: Pen) -> None:
    for side in (-1, 1):
        rim = ring(complex(0.168 * side, 0.59), 0.122, 0.092)
        face.stroke([*rim, *rim[:2]], 0.8)
        face.stroke([complex(0.29 * side, 0.57), complex(0.37 * side, 0.555)])
    face.stroke("-.05,.575 0,.56 .05,.575")


def _dome(person: Person, pose: Pose) -> list[complex]:
    """The outside of the hair, from the left of the head over the crown to the right."""
    style, turned = _STYLES[person.hair], pose.view is View.SIDE
    count = 19 if style.ripple else 9
    points: list[complex] = []
    for step in range(count):
        reach = cmath.rect(style.volume * (1 + style.ripple * (step % 2)), math.pi * (1 + step / (count - 1)))
        point = complex(0.41 * reach.real - 0.025 * turned, 0.42 + 0.45 * reach.imag)
        is_corner = person.hair is Hair.SPIKES or (style.ripple and step % 2 == 0)
        points += [point] * (2 if is_corner else 1)
    width = 0.41 * style.volume if style.length > 0.6 else 0.385
    left = complex(-width - 0.03 * turned, style.length - 0.04)
    return [left, *points, complex(width - 0.02 * turned, style.length - 0.04)]


def _hair(pen: Pen, person: Person, pose: Pose) -> None:
    style, turned = _STYLES[person.hair], pose.view is View.SIDE
    fringe = [_turn(point, pose) + 0.02j * pose.tilt for point in path(style.fringe)]
    is_short = style.length < 0.7
    nape = path("-.26,.6! -.25,.78! -.35,.7") if is_short else [complex(-0.3, style.length + 0.03)]
    pen.shape([*_dome(person, pose), *fringe, *(nape if turned else ())], person.hair_colour)
    if turned and is_short:
        _ears(pen, person, (-0.235,))
    _shine(pen, person)


def _back_of_head(pen: Pen, person: Person, pose: Pose) -> None:
    length = _STYLES[person.hair].length
    _ears(pen, person, (-0.375, 0.375))
    nape = [complex(x, max(length + 0.02, y)) for x, y in ((0.27, 0.76), (0, 0.87), (-0.27, 0.76))]
    pen.shape([*_dome(person, pose), *nape], person.hair_colour)
    for x in (-0.24, -0.08, 0.1, 0.25):
        pen.stroke([complex(x * 0.7, 0.3), complex(x * 1.1, 0.52), complex(x, 0.74)], 0.6, lighter(person.hair_colour))
    _shine(pen, person)


def _shine(pen: Pen, person: Person) -> None:
    for strand in ("-.3,.27 -.24,.15 -.13,.08", "-.2,.24 -.14,.15 -.04,.09", ".1,.08 .2,.12 .28,.22"):
        pen.stroke(strand, 1.1, lighter(person.hair_colour, 0.26))


def _hat(pen: Pen, person: Person, pose: Pose) -> None:
    colour, turned = person.own_colour, pose.view is View.SIDE
    hat = pen.within(lambda point: point - 0.03 * turned)
    if person.hair in (Hair.CAP, Hair.BEANIE, Hair.BRIM):
        hat.shape("-.43,.36! -.37,.08 0,-.08 .37,.08 .43,.36! 0,.32", colour)
    if person.hair is Hair.CAP and pose.view is not View.BACK:
        peak = "-.1,.33! .3,.27 .72,.38! .4,.42" if turned else "-.43,.36! 0,.25 .43,.36! .3,.42 0,.38 -.3,.42"
        hat.shape(peak, darker(colour, 0.3))
    if person.hair is Hair.BEANIE:
        hat.shape("-.44,.24! 0,.18 .44,.24! .45,.41! 0,.36 -.45,.41!", darker(colour))
        hat.oval(-0.12j, 0.09, 0.08, lighter(colour, 0.5))
    if person.hair is Hair.BRIM:
        hat.shape("-.42,.25! 0,.21 .42,.25! .62,.45! 0,.38 -.62,.45!", darker(colour))

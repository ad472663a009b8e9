"""Furniture that stands against a wall. Each piece takes up to `BAY_M` along it."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from roadflow.providers.sketch.colours import LAMPLIGHT, PAPER, Colour, darker, lighter, mix, palette, rgb
from roadflow.providers.sketch.space import Wall

BAY_M = 1.6
_THINGS = palette("b9705f 6f8ba6 d8bd7a 7f9c82 e6e0d2 8b7a99")
_STEEL = rgb("b9bfc2")
_LEAF = rgb("6f9668")


@dataclass(frozen=True, slots=True)
class Decor:
    wall: Colour
    floor: Colour
    wood: Colour
    cloth: Colour
    details: Random

    def thing(self) -> Colour:
        return self.details.choice(_THINGS)

    @property
    def shadow(self) -> Colour:
        return darker(self.floor, 0.22)


Piece = Callable[[Wall, Decor], None]


def door(wall: Wall, decor: Decor) -> None:
    wall.panel((0.3, 1.3), (0, 2.1), darker(decor.wood, 0.25))
    wall.panel((0.37, 1.23), (0, 2.03), decor.wood)
    wall.panel((0.5, 1.1), (1.15, 1.88), lighter(decor.wood, 0.45))
    wall.panel((0.5, 1.1), (0.18, 0.9), darker(decor.wood, 0.08))
    wall.space.flat(wall.point(1.16, 1.02, 0.04)).oval(0, 0.035, 0.035, wall.space.paint(_STEEL))


def window(wall: Wall, decor: Decor) -> None:
    light = wall.space.light
    wall.panel((0.1, 1.5), (0.98, 2.12), lighter(decor.wall, 0.6))
    for step in range(8):
        sky = mix(light.horizon, light.zenith, step / 9)
        wall.panel((0.16, 1.44), (1.04 + step * 0.127, 2.06), sky, inked=False, shining=True)
    for step in range(6):
        left, top = 0.16 + step * 0.213, 1.04 + decor.details.uniform(0.14, 0.5)
        wall.panel(
            (left, left + 0.214),
            (1.04, top),
            darker(mix(light.horizon, light.zenith, 0.6), 0.22),
            inked=False,
            shining=True,
        )
        if light.lamps_on:
            wall.panel((left + 0.07, left + 0.11), (top - 0.11, top - 0.06), LAMPLIGHT, inked=False, shining=True)
    wall.panel((0.78, 0.82), (1.04, 2.06), lighter(decor.wall, 0.6))
    wall.block((0.04, 1.56), (0.93, 0.99), (0, 0.1), lighter(decor.wall, 0.5))
    for fold in (0.0, 0.09, 1.42, 1.51):
        wall.panel((fold, fold + 0.1), (0.85, 2.2), lighter(decor.cloth, 0.3), 0.1)
    wall.space.line(wall.point(-0.05, 2.2, 0.1), wall.point(1.66, 2.2, 0.1), width=4)


def bed(wall: Wall, decor: Decor) -> None:
    wall.shadow((0, 1.6), 0.85, decor.shadow)
    _frames(wall, decor)
    wall.block((0, 1.6), (0, 0.22), (0, 0.85), decor.wood)
    wall.block((0.02, 1.58), (0.22, 0.36), (0, 0.83), PAPER)
    wall.block((0.07, 0.4), (0.36, 0.47), (0.15, 0.68), PAPER)
    wall.block((0.5, 1.6), (0.2, 0.42), (0, 0.86), decor.cloth)


def sofa(wall: Wall, decor: Decor) -> None:
    wall.shadow((0, 1.6), 0.7, decor.shadow)
    _frames(wall, decor)
    wall.block((0.05, 1.55), (0.05, 0.85), (0, 0.2), decor.cloth)
    parts = [((0, 0.18), 0.6), ((0.18, 0.8), 0.42), ((0.8, 1.42), 0.42), ((1.42, 1.6), 0.6)]
    eye = wall.space.camera.position
    for along, height in sorted(parts, key=lambda part: -_distance(wall.point(sum(part[0]) / 2, 0), eye)):
        wall.block(along, (0.05, height), (0.2, 0.72), lighter(decor.cloth, 0.12))


def counter(wall: Wall, decor: Decor) -> None:
    wall.shadow((0.1, 1.5), 0.55, decor.shadow)
    for column in range(7):
        for row in range(3):
            wall.panel((0.1 + column * 0.2, 0.3 + column * 0.2), (0.86 + row * 0.2, 1.06 + row * 0.2), rgb("e3e8e4"))
    for up, out in (((0, 0.82), 0.55), ((1.6, 2.15), 0.3)):
        wall.block((0.1, 1.5), up, (0, out), lighter(decor.cloth, 0.55))
        for left in (0.15, 0.6, 1.05):
            wall.panel((left, left + 0.4), (up[0] + 0.07, up[1] - 0.06), lighter(decor.cloth, 0.65), out)
    wall.block((0.07, 1.53), (0.82, 0.87), (0, 0.58), _STEEL)
    wall.space.flat(wall.point(0.45, 0.87, 0.15)).stroke("0,0 0,.2 .07,.27 .14,.18", 3)
    pot = wall.space.flat(wall.point(1.15, 0.87, 0.3))
    pot.shape("-.12,0! .12,0! .14,.14! 0,.19 -.14,.14!", wall.space.paint(rgb("d8b65a")))


def shelves(wall: Wall, decor: Decor) -> None:
    wall.shadow((0.25, 1.35), 0.32, decor.shadow)
    wall.block((0.25, 1.35), (0, 1.85), (0, 0.32), decor.wood)
    for row in range(4):
        low, left = 0.1 + row * 0.43, 0.32
        wall.panel((0.3, 1.3), (low, low + 0.38), darker(decor.wood, 0.42), 0.32)
        for _ in range(decor.details.randint(3, 7)):
            width = decor.details.uniform(0.07, 0.13)
            wall.panel((left, left + width), (low, low + decor.details.uniform(0.2, 0.33)), decor.thing(), 0.32)
            left += width


def table(wall: Wall, decor: Decor) -> None:
    wall.shadow((0.2, 1.4), 0.65, decor.shadow)
    _frames(wall, decor)
    for out in (0.04, 0.58):
        for along in (0.24, 1.3):
            wall.block((along, along + 0.06), (0, 0.7), (out, out + 0.06), darker(decor.wood))
    wall.block((0.18, 1.42), (0.7, 0.76), (0, 0.68), decor.wood)
    lamp = wall.space.flat(wall.point(0.45, 0.76, 0.22))
    lamp.shape("-.08,0! .08,0! .015,.05! .015,.3! -.015,.3! -.015,.05!", wall.space.paint(_STEEL))
    lamp.shape("-.15,.27! .15,.27! .08,.47! -.08,.47!", wall.space.lamp(wall.point(0.45, 1.1, 0.22), 1.1))
    wall.block((0.9, 1.2), (0.76, 0.83), (0.25, 0.5), decor.thing())


def drawers(wall: Wall, decor: Decor) -> None:
    wall.shadow((0.1, 1.05), 0.42, decor.shadow)
    clock = wall.space.flat(wall.point(0.6, 1.75, 0.03))
    clock.oval(0, 0.16 if wall.side == "back" else 0.1, 0.16, wall.space.paint(PAPER), 2)
    clock.stroke("0,.12! 0,0! .06,-.04!", 2)
    wall.block((0.1, 1.05), (0, 0.92), (0, 0.42), decor.wood)
    for low in (0.08, 0.36, 0.64):
        wall.panel((0.15, 1.0), (low, low + 0.23), lighter(decor.wood, 0.14), 0.42)
        wall.panel((0.5, 0.65), (low + 0.1, low + 0.13), darker(decor.wood, 0.5), 0.42)
    plant = wall.space.flat(wall.point(1.35, 0, 0.3))
    for leaf in (-0.24 + 0.75j, 0.25 + 0.8j, -0.08 + 1.02j, 0.1 + 0.92j):
        middle = (leaf + 0.25j) / 2 + 0.08j
        plant.shape([0.25j, middle - 0.06, leaf, leaf, middle + 0.06], wall.space.paint(_LEAF))
    plant.shape("-.1,0! .1,0! .14,.28! -.14,.28!", wall.space.paint(rgb("b9705f")))


def rail(wall: Wall, decor: Decor) -> None:
    wall.shadow((0.2, 1.4), 0.45, decor.shadow)
    wall.block((0.15, 1.45), (1.72, 1.78), (0, 0.04), decor.wood)
    for along in (0.4, 0.8, 1.2):
        shirt = wall.space.flat(wall.point(along, 1.72, 0.15))
        outline = "0,0! .17,-.08! .23,-.6! .16,-.6! .15,-.8! -.15,-.8! -.16,-.6! -.23,-.6! -.17,-.08!"
        shirt.shape(outline, wall.space.paint(decor.thing()))
    wall.block((0.2, 0.75), (0, 0.42), (0, 0.45), rgb("c9a877"))
    wall.block((0.85, 1.35), (0, 0.3), (0, 0.4), rgb("bd9c6c"))


def _frames(wall: Wall, decor: Decor) -> None:
    for left, width in ((0.35, 0.45), (0.95, 0.3)):
        low = decor.details.uniform(1.3, 1.5)
        wall.panel((left, left + width), (low, low + width * 1.2), PAPER)
        wall.panel((left + 0.05, left + width - 0.05), (low + 0.06, low + width * 1.2 - 0.05), decor.thing())


def _distance(first: tuple[float, ...], second: tuple[float, ...]) -> float:
    return abs(complex(first[0] - second[0], first[2] - second[2]))

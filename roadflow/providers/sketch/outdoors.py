"""Exteriors: a yard, a terrace, a street or a green, chosen by the location's id."""

import math
from random import Random

from roadflow.providers.sketch.colours import LAMPLIGHT, PAPER, Colour, darker, lighter, mix, palette, rgb
from roadflow.providers.sketch.notes import PlaceNote, number_of
from roadflow.providers.sketch.pen import path, ring
from roadflow.providers.sketch.space import Side, Space, Span, Wall

_FRONTS = palette("c58f78 d9cdb2 a9b6b8 cdb088 b7a7a3 9fb0a0 dcd8cf")
_SIGNS = palette("b9604f 4f7fa3 d6b04f 5f9272 86699c")
_PAVINGS = palette("b9b4a8 8fae98 a3a3a6 c4b596 a9aeb3")
_GLASS = rgb("8fa9b8")
_IRON = rgb("6b6b70")


def draw_outdoors(space: Space, place: PlaceNote) -> None:
    number, details = number_of(place.location), Random(place.seed)
    layout, paving = Random(number), _PAVINGS[number % len(_PAVINGS)]
    _sky(space, details)
    _distance(space, layout, built_up=number % 4 != 3)
    (_yard, _terrace, _street, _green)[number % 4](space, layout, paving)


def _sky(space: Space, details: Random) -> None:
    cloud = mix(space.light.horizon, space.paint(PAPER), 0.55)
    for x in range(-330, 331, 110):
        pen = space.flat((x + details.uniform(-25, 25), details.uniform(55, 125), 300))
        stretch = details.choice((-1, 1)) * details.uniform(0.7, 1.5)
        outline = "-30,0! -22,5 -14,5! -7,12 4,13 11,7! 20,7 32,0!"
        pen.shape([complex(p.real * stretch, p.imag) for p in path(outline)], mix(cloud, space.light.zenith, 0.25), 0)
    if space.light.lamps_on:
        space.flat((70, 95, 290)).oval(0, 7, 7, lighter(LAMPLIGHT, 0.7), 0)


def _distance(space: Space, layout: Random, *, built_up: bool) -> None:
    haze = mix(space.light.horizon, space.light.zenith, 0.55)
    for height, shade in ((42.0, 0.1), (24.0, 0.2)):
        phase = layout.uniform(0, 6)
        ridge = [
            (float(x), height * (0.7 + 0.2 * math.sin(x / 70 + phase) + 0.1 * math.sin(x / 23 + phase)), 300.0)
            for x in range(-700, 701, 14)
        ]
        space.face([(-700, -5, 300), *ridge, (700, -5, 300)], darker(haze, shade), inked=False, shining=True)
    space.ground((-800, 800), (-50, 300), rgb("9fb287") if not built_up else rgb("a9adab"))
    for x in range(-150, 150, 7) if built_up else ():
        wall, height = Wall(space, "back", layout.uniform(95, 110), x), layout.uniform(4, 15)
        wall.panel((0, 7.5), (0, height), darker(haze, layout.uniform(0.26, 0.4)), inked=False, shining=True)
        for _ in range(4):
            left, low = layout.uniform(0.6, 5.5), layout.uniform(1, height - 1.5)
            wall.panel(
                (left, left + 0.9),
                (low, low + 0.7),
                LAMPLIGHT if space.light.lamps_on else haze,
                inked=False,
                shining=True,
            )


def _paving(space: Space, x: Span, far: float, colour: Colour) -> None:
    space.ground(x, (-4, far), colour, inked=True)
    for step in range(math.ceil(x[0] / 1.2), math.ceil(x[1] / 1.2)):
        space.line((step * 1.2, 0, -1), (step * 1.2, 0, far), darker(colour, 0.1))
    for step in range(int(min(far, 16) / 1.2)):
        space.line((x[0], 0, step * 1.2), (x[1], 0, step * 1.2), darker(colour, 0.1))


def _building(wall: Wall, layout: Random, width: float, floors: int, *, shop: bool = False) -> None:
    colour, sign, top = layout.choice(_FRONTS), layout.choice(_SIGNS), floors * 2.7
    wall.block((0, width), (0, top), (-4, 0), colour)
    wall.panel((0, width), (0, 0.35), darker(colour, 0.3))
    for floor in range(floors):
        for bay in range(int(width / 1.6)):
            left, is_door = 0.35 + bay * 1.6, floor == 0 and bay == 1
            up = (0, 2.05) if is_door else (floor * 2.7 + (0.6 if shop and not floor else 1), floor * 2.7 + 2.05)
            is_lit = layout.random() < 0.6 and wall.space.light.lamps_on and not is_door
            wall.panel((left, left + 1), up, sign if is_door else LAMPLIGHT if is_lit else _GLASS, shining=is_lit)
            wall.space.line(wall.point(left + 0.5, up[0]), wall.point(left + 0.5, up[1]))
    wall.block((-0.1, width + 0.1), (top, top + 0.18), (-4.1, 0.25), darker(colour, 0.25))
    if shop:
        wall.block((0.2, width - 0.2), (2.25, 2.8), (0, 0.25), sign)
        wall.panel((0.8, width - 0.8), (2.45, 2.6), lighter(sign, 0.8), 0.25, inked=False)


def _tree(space: Space, layout: Random, x: float, z: float) -> None:
    size, green = layout.uniform(0.85, 1.2), mix(rgb("6f9a62"), rgb("9fae5e"), layout.random())
    space.flat((x, 0, z)).oval(0, 1.1, 0.14, space.paint(rgb("7f8f74")), 0)
    pen = space.flat((x, 0, z)).within(lambda point: point * size)
    pen.shape("-.2,0! -.11,.6 -.11,2.4! .11,2.4! .11,.6 .2,0!", space.paint(rgb("7d634e")))
    for centre, radius, shade in ((-0.7 + 2.6j, 0.85, 0.16), (0.75 + 2.7j, 0.85, 0.08), (3.3j, 1.1, 0)):
        crown = [
            centre + spoke * (1 + 0.13 * (step % 2)) for step, spoke in enumerate(ring(0, radius, radius * 0.8, 16))
        ]
        pen.shape(crown, space.paint(darker(green, shade)))


def _street_lamp(space: Space, x: float, z: float) -> None:
    inward = -math.copysign(1, x)
    pen = space.flat((x, 0, z)).within(lambda point: complex(point.real * inward, point.imag))
    pen.shape("-.06,0! -.04,3.5! .7,3.62! .7,3.56! .04,3.42! .06,0!", space.paint(_IRON))
    pen.oval(0.7 + 3.5j, 0.2, 0.09, space.lamp((x + 0.7 * inward, 3.3, z), 3))


def _yard(space: Space, layout: Random, paving: Colour) -> None:
    _paving(space, (-16, 16), 12, paving)
    _tree(space, layout, 7, 15)
    _building(Wall(space, "back", 12, -11.5), layout, 5.1, 1)
    Wall(space, "back", 12).block((0, 18), (0, 1.1), (-0.3, 0), layout.choice(_FRONTS))
    _building(Wall(space, "back", 11, -5.5), layout, 8.2, layout.choice((1, 2)), shop=True)
    _street_lamp(space, 4.2, 9)
    _tree(space, layout, -7.5, 9)


def _terrace(space: Space, layout: Random, paving: Colour) -> None:
    concrete = rgb("cfc8b8")
    _paving(space, (-7, 7), 9, paving)
    space.block((-7, 7), (0, 0.85), (9, 9.25), concrete)
    for side in (-7, 7):
        space.block((side, side * 1.03), (0, 0.85), (-3, 9), concrete)
    _building(Wall(space, "left", -3.6, 8.8), layout, 3.4, 1)
    space.flat((-3.5, 2.3, 6.3)).oval(0, 0.09, 0.09, space.lamp((-3.5, 2.3, 6.3), 2.6))
    space.block((4.2, 5.8), (0, 0.5), (7.2, 8.6), darker(concrete))
    tank = space.flat((5, 0.5, 7.7))
    tank.shape("-.7,0! 0,-.05 .7,0! .7,1.4! .3,1.7 -.3,1.7 -.7,1.4!", space.paint(rgb("dfb94e")))
    for band in (0.45, 0.9, 1.38):
        tank.stroke([complex(-0.7, band), complex(0, band - 0.03), complex(0.7, band)], 1.5)
    line = space.flat((0, 0, 8.3))
    line.stroke("-3.6,2.2 0,1.95 3.4,2.2", 1.5)
    line.shape("3.36,0! 3.36,2.3! 3.44,2.3! 3.44,0!", space.paint(_IRON))
    for x in (-2.6, -1.9, 1.7, 2.4):
        peg, drop = complex(x, 1.95 + 0.021 * x * x), layout.uniform(0.5, 0.8) * 1j
        line.shape(
            [peg - 0.25, peg + 0.25, peg + 0.27 - drop, peg - 0.23 - drop],
            space.paint(lighter(layout.choice(_SIGNS), 0.5)),
            curved=False,
        )


def _street(space: Space, layout: Random, paving: Colour) -> None:
    _paving(space, (-9, 9), 60, lighter(paving, 0.3))
    space.ground((-2.6, 2.6), (-4, 60), mix(paving, _IRON, 0.6), inked=True)
    for dash in range(3, 40, 3):
        space.ground((-0.05, 0.05), (dash, dash + 1.4), rgb("e3d9b0"))
    sides: tuple[tuple[Side, float], ...] = (("left", -4.2), ("right", 4.2))
    for start in (36, 29, 22, 16.5, 11, 5.6):
        for side, plane in sides:
            _building(
                Wall(space, side, plane, start), layout, 5.1, layout.choice((1, 2, 2, 3)), shop=layout.random() < 0.6
            )
    for x, z in ((3.2, 22), (-3.2, 14), (3.2, 8.5)):
        _street_lamp(space, x, z)
    for z in (12, 12.8, 19):
        space.flat((0, 0, z)).stroke("-4.2,4.9 0,4.3 4.2,5.2", 1.2)


def _green(space: Space, layout: Random, paving: Colour) -> None:
    bends = [(1.5 * math.sin(z / 6 - 0.5), float(z)) for z in range(-2, 60, 2)]
    space.face([*((x - 2, 0, z) for x, z in bends), *((x + 2, 0, z) for x, z in reversed(bends))], paving)
    for z in (44, 36, 29, 23, 17, 12):
        for side in (-1, 1):
            _tree(space, layout, side * layout.uniform(5, 4 + z * 0.6), z)
    for _ in range(40):
        tuft = space.flat((layout.choice((-1, 1)) * layout.uniform(3.6, 9), 0, layout.uniform(3, 12)))
        tuft.stroke("-.08,.12! -.03,0! 0,.17! .03,0! .09,.11!", 1.2, space.paint(rgb("64805a")))
    bench = Wall(space, "back", 8, -4.8)
    for along in (0.1, 1.5):
        bench.block((along, along + 0.08), (0, 0.85), (0, 0.06), _IRON)
    bench.block((0, 1.7), (0.58, 0.85), (0.06, 0.1), rgb("a9825c"))
    bench.block((0, 1.7), (0.38, 0.45), (0.06, 0.5), rgb("a9825c"))
    _street_lamp(space, 3.8, 9)

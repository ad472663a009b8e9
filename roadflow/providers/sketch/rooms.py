"""Interiors. The location's id chooses the colours and the furniture, and its description varies the small things."""

from random import Random

from roadflow.providers.sketch.colours import PAPER, darker, lighter, mix, palette, rgb
from roadflow.providers.sketch.furniture import (
    BAY_M,
    Decor,
    Piece,
    bed,
    counter,
    door,
    drawers,
    rail,
    shelves,
    sofa,
    table,
    window,
)
from roadflow.providers.sketch.notes import PlaceNote, number_of
from roadflow.providers.sketch.space import Space, Wall

_WALLS = palette("e2d5b4 c9d8d2 e6cfc2 cbd3e2 dcdcd4 cfd8b8 d9cbdb")
_FLOORS = palette("c9ac6e a98c72 b3b4ac 9c7f68 a5b0a6")
_WOODS = palette("a9825c 8a6a55 c3a67e")
_CLOTHS = palette("7f9c9a b58273 8490b3 c2a55f 8ba373 a380a0")
# The back wall from left to right, the left wall from the far end, and the right wall likewise.
_LAYOUTS: tuple[tuple[tuple[Piece, ...], ...], ...] = (
    ((counter, window, door), (rail, table), (bed, drawers)),
    ((door, shelves, window, drawers), (table, shelves), (sofa, window)),
    ((window, table, window), (shelves, door), (drawers, shelves)),
    ((shelves, sofa, door), (window, drawers), (table, rail)),
    ((window, window, drawers, door), (sofa, shelves), (table, table)),
    ((drawers, door, table), (window, sofa), (shelves, window)),
    ((table, door, counter, shelves), (window, window), (door, drawers)),
)


def draw_room(space: Space, place: PlaceNote) -> None:
    number = number_of(place.location)
    colours = (table[number % len(table)] for table in (_WALLS, _FLOORS, _WOODS, _CLOTHS))
    decor = Decor(next(colours), next(colours), next(colours), next(colours), Random(place.seed))
    back, left, right = _LAYOUTS[number % len(_LAYOUTS)]
    half, depth, height = len(back) * BAY_M / 2 + 0.3, 4.4 + 0.35 * len(back), 1.7 + 0.28 * len(back)
    _shell(space, decor, half, depth, height)
    _floor(space, decor, half, depth, tiled=number % 5 in (2, 4))
    for bay, piece in enumerate(back):
        piece(Wall(space, "back", depth, 0.3 - half + bay * BAY_M), decor)
    for bay in range(2):
        start = depth - 0.75 - bay * (BAY_M + 0.1)
        left[bay](Wall(space, "left", -half, start), decor)
        right[bay](Wall(space, "right", half, start), decor)
    if space.camera.position[1] < height:
        _pendant(space, decor, depth - 1.3, height)


def _shell(space: Space, decor: Decor, half: float, depth: float, height: float) -> None:
    # From above the ceiling, the walls run on up, as on a sound stage.
    top = height if space.camera.position[1] < height else 9
    space.ground((-half, half), (-4, depth), decor.floor)
    if top == height:
        space.ground((-half, half), (-4, depth), mix(decor.wall, PAPER, 0.45), height)
    walls = (
        (Wall(space, "left", -half, depth), depth + 4, 0.13),
        (Wall(space, "right", half, depth), depth + 4, 0.07),
        (Wall(space, "back", depth, -half), 2 * half, 0),
    )
    for wall, length, shade in walls:
        colour = darker(decor.wall, shade)
        wall.panel((0, length), (0, top), colour)
        for stripe in range(int(length / 0.4)):
            space.line(wall.point(stripe * 0.4 + 0.2, 0), wall.point(stripe * 0.4 + 0.2, top), darker(colour, 0.05), 3)
        wall.panel((0, length), (0, 0.1), darker(decor.wood, shade + 0.1))
        wall.panel((0, length), (top - 0.06, top), lighter(colour, 0.4))


def _floor(space: Space, decor: Decor, half: float, depth: float, *, tiled: bool) -> None:
    seam, step = darker(decor.floor, 0.14), 0.6 if tiled else 0.3
    for board in range(1, int(2 * half / step) + 1):
        x = board * step - half
        space.line((x, 0, -1), (x, 0, depth), seam)
        for joint in range(0 if tiled else 3):
            z = depth - 0.3 - joint * 1.7 - board % 3 * 0.55
            space.line((x - step, 0, z), (x, 0, z), seam)
    for row in range(1, 12 if tiled else 0):
        space.line((-half, 0, depth - row * step), (half, 0, depth - row * step), seam)
    if space.light.lamps_on:
        space.pool(0, depth - 1.6, 1.5, decor.floor)
    else:
        sun = mix(decor.floor, rgb("fff6d8"), 0.38)
        for x in (-0.65, 0.05):
            space.face(
                [(x, 0, depth - 0.9), (x + 0.6, 0, depth - 0.9), (x + 1.1, 0, depth - 2.3), (x + 0.45, 0, depth - 2.3)],
                sun,
                inked=False,
            )


def _pendant(space: Space, decor: Decor, z: float, height: float) -> None:
    pen = space.flat((0, height, z))
    pen.stroke("0,0 0,-.12 0,-.24", 2)
    pen.oval(-0.33j, 0.06, 0.06, space.lamp((0, height - 0.4, z), 2.3))
    pen.shape("-.2,-.32! -.1,-.2 0,-.17 .1,-.2 .2,-.32!", space.paint(decor.cloth))

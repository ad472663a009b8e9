"""A brush pen. Points are complex numbers, x + yj, with y downwards."""

import cmath
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from random import Random

from PIL import ImageDraw

from roadflow.providers.sketch.colours import INK, Colour

OVERSAMPLE = 2
"""Pillow does not antialias shapes, so they are drawn this much larger and then reduced."""

Points = Sequence[complex]


@cache
def path(text: str) -> tuple[complex, ...]:
    """Read `0,1 .5,2! 1,1`. A curve runs smoothly through each point, except that `!` makes a corner."""
    points: list[complex] = []
    for pair in text.split():
        x, y = pair.rstrip("!").split(",")
        points += [complex(float(x), float(y))] * (2 if pair.endswith("!") else 1)
    return tuple(points)


def mirrored(half: Points) -> list[complex]:
    """A whole outline from its right half."""
    return [*half, *(-point.conjugate() for point in reversed(half) if point.real)]


def ring(centre: complex, across: float, down: float, count: int = 8) -> list[complex]:
    turns = (math.tau * step / count for step in range(count))
    return [centre + complex(across * math.cos(turn), down * math.sin(turn)) for turn in turns]


def limb(joints: Points, widths: Sequence[float]) -> list[complex]:
    """The outline of a tube through the joints, round at the start and cut square at the end."""
    sides = [normal * width for normal, width in zip(_normals(joints, closed=False), widths, strict=True)]
    out = [joint + side for joint, side in zip(joints, sides, strict=True)]
    back = [joint - side for joint, side in zip(joints, sides, strict=True)]
    return [joints[0] - sides[0] * 0.9j, *out, out[-1], back[-1], *reversed(back)]


@dataclass(frozen=True, slots=True)
class Pen:
    """Draws in its own coordinates, which `place` turns into pixels. `hand` makes the line waver."""

    canvas: ImageDraw.ImageDraw
    place: Callable[[complex], complex]
    weight_px: float
    hand: Random
    ink: Colour = INK

    def within(self, inner: Callable[[complex], complex]) -> "Pen":
        return replace(self, place=lambda point: self.place(inner(point)))

    def shape(self, points: Points | str, fill: Colour, line: float = 1, *, curved: bool = True) -> None:
        """A filled outline. `line` scales the ink round it, and 0 leaves it out."""
        trace = self._trace(points, closed=True, curved=curved)
        if line:
            area = sum((a.conjugate() * b).imag for a, b in zip(trace, [*trace[1:], trace[0]], strict=True))
            reach = math.copysign(self.weight_px * line, area)
            phase = self.hand.uniform(0, math.tau)
            swell = (reach * (1 + 0.3 * math.sin(phase + 14 * step / len(trace))) for step in range(len(trace)))
            edges = zip(trace, _normals(trace, closed=True), swell, strict=True)
            self._fill([point + normal * width for point, normal, width in edges], self.ink)
        self._fill(trace, fill)

    def oval(self, centre: complex, across: float, down: float, fill: Colour, line: float = 1) -> None:
        self.shape(ring(centre, across, down), fill, line)

    def stroke(self, points: Points | str, line: float = 0.8, colour: Colour | None = None) -> None:
        """An open line that thins towards both ends."""
        trace = self._trace(points, closed=False, curved=True)
        last = max(len(trace) - 1, 1)
        sides = [
            normal * self.weight_px * line * (0.15 + 0.45 * math.sin(math.pi * step / last))
            for step, normal in enumerate(_normals(trace, closed=False))
        ]
        out = [point + side for point, side in zip(trace, sides, strict=True)]
        back = [point - side for point, side in zip(trace, sides, strict=True)]
        self._fill([*out, *reversed(back)], colour or self.ink)

    def _trace(self, points: Points | str, *, closed: bool, curved: bool) -> list[complex]:
        drift = cmath.rect(self.weight_px * 0.22, self.hand.uniform(0, math.tau))
        placed = [self.place(point) + drift for point in (path(points) if isinstance(points, str) else points)]
        return _curve(placed, closed=closed) if curved else placed

    def _fill(self, trace: Points, colour: Colour) -> None:
        if len(trace) > 1:
            self.canvas.polygon([(point.real, point.imag) for point in trace], fill=colour)


def _unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else 0j


def _neighbours(points: Points, *, closed: bool) -> tuple[list[complex], list[complex]]:
    return [points[-1 if closed else 0], *points[:-1]], [*points[1:], points[0 if closed else -1]]


def _normals(points: Points, *, closed: bool) -> list[complex]:
    before, after = _neighbours(points, closed=closed)
    return [-1j * _unit(_unit(b - a) + _unit(c - b)) for a, b, c in zip(before, points, after, strict=True)]


def _curve(points: Points, *, closed: bool) -> list[complex]:
    """Cubic curves through the points, in more steps where they are long."""
    before, after = _neighbours(points, closed=closed)
    tangents = [_unit(c - a) for a, c in zip(before, after, strict=True)]
    trace = []
    for start, end, leaving, arriving in zip(points, after, tangents, [*tangents[1:], tangents[0]], strict=True):
        if length := abs(end - start):
            pull, push = start + leaving * length / 3, end - arriving * length / 3
            steps = min(9, 1 + int(math.sqrt(length) / 1.9))
            trace += [a * start + b * pull + c * push + d * end for a, b, c, d in _bezier_weights(steps)]
    return trace if closed and trace else [*trace, points[-1]]


@cache
def _bezier_weights(steps: int) -> list[tuple[float, float, float, float]]:
    shares = (step / steps for step in range(steps))
    return [((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3) for t in shares]

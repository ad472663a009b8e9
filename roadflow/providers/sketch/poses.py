"""How a figure stands towards the camera. Figures are measured in heads, from the crown down."""

from dataclasses import dataclass
from enum import Enum, auto

HEADS_TALL = 6.6


class View(Enum):
    FRONT = auto()
    SIDE = auto()
    """Three quarters to the right. A figure that faces left is its mirror image."""
    BACK = auto()


@dataclass(frozen=True, slots=True)
class Pose:
    view: View = View.FRONT
    mirrored: bool = False
    walking: bool = False
    tilt: float = 0
    """Above zero the camera looks down on the figure, and below zero up at it."""
    glance: float = 0
    """Where the eyes look, from -1 for left to 1 for right."""

    @property
    def heads_tall(self) -> float:
        return self.foreshortened(HEADS_TALL * 1j).imag

    def foreshortened(self, point: complex) -> complex:
        below = max(point.imag - 1, 0)
        across = 1 - 0.035 * self.tilt * below
        return complex(point.real * across, point.imag - below * 0.2 * max(self.tilt, 0))

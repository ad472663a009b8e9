"""Puts the rows of a file among the scenes and shots that the file does not speak for."""

from collections.abc import Sequence
from typing import TypeVar

from roadflow.plan.model import SceneEntry, Shot

Item = TypeVar("Item", Shot, SceneEntry)


def merged(stored: Sequence[Item], rows: Sequence[tuple[Item, int | None]], kept: Sequence[int]) -> list[Item]:
    """Each row comes with the place in `stored` of the item that it replaces. `kept` are the places that stay.

    Rows take those places in the file's order. A row without one goes beside its scene, or else after the row above.
    """
    if not kept:
        return [item for item, _ in rows]
    others = {stored[place].scene for place in kept}
    anchored = [
        place is not None and (item.scene == stored[place].scene or item.scene not in others) for item, place in rows
    ]
    free = iter(sorted(place or 0 for (_, place), is_anchored in zip(rows, anchored, strict=True) if is_anchored))
    slots = [next(free) if is_anchored else None for is_anchored in anchored]
    ranks = [((place, 0), stored[place]) for place in kept]
    row_scenes, stored_scenes = [item.scene for item, _ in rows], [item.scene for item in stored]
    ranks += [(_rank(index, row_scenes, slots, stored_scenes), item) for index, (item, _) in enumerate(rows)]
    return [item for _, item in sorted(ranks, key=lambda ranked: ranked[0])]


def _rank(index: int, scenes: list[str], slots: list[int | None], stored_scenes: list[str]) -> tuple[int, int]:
    if (own := slots[index]) is not None:
        return own, 0
    above = [(slot, at) for at, slot in enumerate(slots[:index]) if slot is not None][::-1]
    below = [(slot, at) for at, slot in enumerate(slots) if slot is not None and at > index]
    in_scene = [(slot, at) for slot, at in (*above, *below) if scenes[at] == scenes[index]]
    scene_end = [(place, -1) for place, scene in enumerate(stored_scenes) if scene == scenes[index]][-1:]
    slot, at = (*in_scene, *scene_end, *above, *below, (len(stored_scenes), -1))[0]
    return slot, index - at

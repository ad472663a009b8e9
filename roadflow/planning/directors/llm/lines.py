"""Between the script's line numbers and a scene's own, which are all that the model sees. Line 0 is the heading."""

from roadflow.plan.model import Shot, Speech
from roadflow.plan.screenplay import ElementKind, Scene


def script_lines(scene: Scene, first: int, last: int) -> tuple[int, int]:
    spans = [(scene.line, scene.line), *((element.first_line, element.last_line) for element in scene.elements)]
    return spans[first][0], max(spans[first][0], spans[last][1])


def shown_lines(scene: Scene, shot: Shot) -> list[int]:
    """Empty for a shot that a person added without citing lines."""
    if shot.lines is None:
        return []
    first, last = shot.lines
    overlapping = [
        number
        for number, element in enumerate(scene.elements, 1)
        if element.first_line <= last and first <= element.last_line
    ]
    return [0] * (first <= scene.line <= last) + overlapping


def lines_to_show(scene: Scene) -> list[int]:
    """A scene that is only a heading still gets its picture."""
    story = [number for number, element in enumerate(scene.elements, 1) if element.kind is not ElementKind.TRANSITION]
    return story or [0]


def dialogue(scene: Scene, first: int, last: int) -> tuple[Speech, ...]:
    """Captions are copied from the script, so no model can misquote or translate them."""
    elements = scene.elements[max(first - 1, 0) : last]
    return tuple(Speech(speaker="/".join(each.speakers), text=each.text) for each in elements if each.speakers)

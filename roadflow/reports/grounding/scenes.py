"""The sentences of a location's own scenes, found in the script's whole text.

A parsed scene keeps line numbers, and in a PDF or a word processor's file those are not the lines of that text. So
each scene is found by its words, in order.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from roadflow.plan.model import Entity, Shot
from roadflow.plan.revision import PlanRevision
from roadflow.plan.screenplay import Element, ElementKind, Scene, Screenplay
from roadflow.reports.grounding.locations import names_of
from roadflow.reports.grounding.search import Haystack, same_name
from roadflow.reports.grounding.sentences import Context, Sentence, cut_sentences

# Between two paragraphs lie only cues, notes and page marks.
_WIDEST_GAP = 2000
# Shorter words, such as "Yes.", may be found in the wrong place.
_SHORTEST_ANCHOR = 16
_OPENERS, _CLOSERS = "([\"'“‘*_=+@-<", ".!?…\"'”’)]*_~>。"


@dataclass(frozen=True, slots=True)
class OwnScene:
    scene: Scene
    start: int
    end: int


def own_scenes(revision: PlanRevision, screenplay: Screenplay, script: Haystack, location: Entity) -> list[OwnScene]:
    starts = list(_starts(screenplay, script))
    return [
        OwnScene(scene, start, end)
        for scene, start, end in zip(screenplay.scenes, starts, [*starts[1:], len(script.text)], strict=True)
        if _plays_at(revision, scene, location)
    ]


def scene_sentences(revision: PlanRevision, own: OwnScene, script: Haystack, location: Entity) -> Iterator[Sentence]:
    scene, at = own.scene, own.start
    if span := script.find(scene.heading, at, own.end):
        start, at = _with_punctuation(script.text, *span)
        yield Sentence(start, script.text[start:at], Context.HEADING, scene.key)
    shots = revision.plan.shots_by_scene.get(scene.key, [])
    for element in scene.elements:
        spans = paragraph_spans(script, element, at, own)
        at = max([at, *(end for _, end in spans)])
        if element.kind is ElementKind.TRANSITION or _is_elsewhere(element, shots, location):
            continue
        context = Context.DIALOGUE if element.kind is ElementKind.DIALOGUE else Context.ACTION
        for span in spans:
            for start, text in cut_sentences(script.text, *_with_punctuation(script.text, *span)):
                yield Sentence(start, text, context, scene.key)


def _plays_at(revision: PlanRevision, scene: Scene, location: Entity) -> bool:
    """The plan decides. Only a scene that it leaves out goes by its heading."""
    if shots := revision.plan.shots_by_scene.get(scene.key):
        return any(shot.location == location.id for shot in shots)
    if part := revision.provenance.scene(scene.key).part:
        return part.location == location.id
    return any(same_name(scene.location, name) for name in names_of(location))


def _is_elsewhere(element: Element, shots: list[Shot], location: Entity) -> bool:
    """In a scene that cuts between places, lines that only the other places' shots show."""
    showing = {shot.location for shot in shots if shot.lines and shot.lines[0] <= element.first_line <= shot.lines[1]}
    return bool(showing) and location.id not in showing


def _starts(screenplay: Screenplay, script: Haystack) -> Iterator[int]:
    at = 0
    for line in screenplay.front_matter.splitlines():
        at = _past(script, line, at, shortest=1)
    for scene in screenplay.scenes:
        opening = scene.heading or "".join(element.text for element in scene.elements[:1])
        start, end = _heading_span(script, opening, at) or (at, at)
        yield start
        at = end if scene.heading else start
        for element in scene.elements:
            at = _past(script, element.text, at, _SHORTEST_ANCHOR)


def _heading_span(script: Haystack, heading: str, at: int) -> tuple[int, int] | None:
    """A heading as short as "옥상" also occurs in the story, so one that has a line to itself is preferred."""
    first = span = script.find(heading, at)
    while first and span and span[0] < first[0] + _WIDEST_GAP:
        before = script.text[script.text.rfind("\n", 0, span[0]) + 1 : span[0]]
        after = script.text[span[1] : span[1] + 200].split("\n")[0]
        if sum(map(str.isalpha, before + after)) <= 2:
            return span
        span = script.find(heading, span[1])
    return first


def _past(script: Haystack, words: str, at: int, shortest: int) -> int:
    span = script.find(words, at, at + len(words) + _WIDEST_GAP) if len(words) >= shortest else None
    return span[1] if span else at


def paragraph_spans(script: Haystack, element: Element, at: int, own: OwnScene) -> list[tuple[int, int]]:
    """A paragraph that a note, a page break or a second column interrupts is found piece by piece."""
    if whole := script.find(element.text, at, own.end) or script.find(element.text, own.start, own.end):
        return [whole]
    spans: list[tuple[int, int]] = []
    for word in element.text.split():
        if spans and (longer := script.find(f"{script.text[slice(*spans[-1])]} {word}", spans[-1][0], own.end)):
            spans[-1] = longer
        elif span := script.find(word, spans[-1][1] if spans else at, own.end):
            spans.append(span)
    return spans


def _with_punctuation(text: str, start: int, end: int) -> tuple[int, int]:
    while start > 0 and text[start - 1] in _OPENERS:
        start -= 1
    while end < len(text) and text[end] in _CLOSERS:
        end += 1
    return start, end

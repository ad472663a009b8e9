"""The board's sections: the stills in story order, under their scene headings."""

from collections.abc import Iterator
from itertools import groupby

from roadflow.plan.model import Plan, Shot, Speech
from roadflow.plan.revision import DRAFT_DIRECTOR
from roadflow.plan.vocabulary import Angle
from roadflow.reports.board.captions import name_of, readable_text
from roadflow.reports.board.cards import Caption, Section, Words, card_of, phrase
from roadflow.reports.board.links import Links
from roadflow.stills.snapshot import EpisodeSnapshot


def scene_sections(snapshot: EpisodeSnapshot, links: Links) -> list[Section]:
    plan, sections = snapshot.plan, []
    headings = _headings(snapshot)
    for key, pairs in groupby(zip(plan.shots, snapshot.stills, strict=True), lambda pair: pair[0].scene):
        entry = plan.scene_by_key.get(key)
        day = entry.story_day if entry else None
        section = Section(
            id=f"S{key}",
            number=key,
            heading=headings.get(key) or name_of(plan, plan.shots_by_scene[key][0].location),
            cards=[card_of(snapshot, links, resolved, _caption(plan, shot)) for shot, resolved in pairs],
            facts=[] if day in (None, "") else [phrase("story_day", day) if isinstance(day, int) else str(day)],
            is_draft=snapshot.revision.provenance.directed_by.get(key) == DRAFT_DIRECTOR,
        )
        sections.append(section)
    return sections


def unplanned_scenes(snapshot: EpisodeSnapshot) -> list[str]:
    """The script's scenes that have no shot, and so are not on the board."""
    scenes = snapshot.screenplay.scenes if snapshot.screenplay else ()
    return [scene.key for scene in scenes if scene.key not in snapshot.plan.shots_by_scene]


def _headings(snapshot: EpisodeSnapshot) -> dict[str, str]:
    scripted = {scene.key: scene.heading for scene in snapshot.screenplay.scenes} if snapshot.screenplay else {}
    return scripted | {entry.scene: entry.heading for entry in snapshot.plan.scenes if entry.heading}


def _caption(plan: Plan, shot: Shot) -> Caption:
    return Caption(
        title=shot.label,
        facts=list(_camera(shot)),
        text=readable_text(plan, shot),
        characters=[member.id for member in shot.visible_cast],
        location=shot.location,
        dialogue=[Speech(speaker=name_of(plan, each.speaker), text=each.text) for each in shot.dialogue],
    )


def _camera(shot: Shot) -> Iterator[Words]:
    yield phrase(shot.framing)
    if shot.angle and shot.angle is not Angle.EYE:
        yield phrase(shot.angle)
    if shot.lens_mm:
        yield f"{shot.lens_mm:g} mm"

"""The board's scenes in story order, with the script's scenes that have no shot in their places."""

from collections.abc import Iterator

from roadflow.plan.revision import DRAFT_DIRECTOR
from roadflow.reports.board.captions import name_of
from roadflow.reports.board.views import SceneScript, SceneView
from roadflow.rules.references.producers import shot_owner
from roadflow.stills.snapshot import EpisodeSnapshot


def scene_views(snapshot: EpisodeSnapshot) -> Iterator[SceneView]:
    plan = snapshot.plan
    scripted = {scene.key: scene.heading for scene in snapshot.screenplay.scenes} if snapshot.screenplay else {}
    for key in _story_order(list(plan.shots_by_scene), list(scripted)):
        entry, shots = plan.scene_by_key.get(key), plan.shots_by_scene.get(key, [])
        place = name_of(plan, shots[0].location) if shots else ""
        yield SceneView(
            id=key,
            heading=(entry.heading if entry else "") or scripted.get(key) or place,
            entry=entry,
            is_draft=snapshot.revision.provenance.directed_by.get(key) == DRAFT_DIRECTOR,
            cards=tuple(shot_owner(snapshot.episode, shot) for shot in shots),
        )


def scene_scripts(snapshot: EpisodeSnapshot) -> list[SceneScript]:
    return [SceneScript(each.key, each.elements) for each in snapshot.screenplay.scenes] if snapshot.screenplay else []


def _story_order(planned: list[str], scripted: list[str]) -> list[str]:
    """The plan's order. A scene that it lacks follows the one before it in the script."""
    order, known = list(planned), set(planned)
    for index, key in enumerate(scripted):
        if key not in known:
            order.insert(order.index(scripted[index - 1]) + 1 if index else 0, key)
    return order

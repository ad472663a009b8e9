"""The director that a text model drives."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from roadflow.plan.bible import Bible
from roadflow.plan.screenplay import Scene
from roadflow.planning.directors.interface import BibleBrief, DirectedScene, DirectorEstimate, SceneBrief, WrittenBible
from roadflow.planning.directors.llm.session import Session, as_material
from roadflow.planning.directors.llm.v1.answers import Continuity, World
from roadflow.planning.directors.llm.v1.continuity import ContinuityTask
from roadflow.planning.directors.llm.v1.material import numbered_lines
from roadflow.planning.directors.llm.v1.questions import DirectorStep, instructions
from roadflow.planning.directors.llm.v1.scene import direct_scene
from roadflow.planning.directors.llm.v1.world import entities_after, undescribed, world_material, world_problems
from roadflow.store.asker import Asker
from roadflow.store.meter import Meter

if TYPE_CHECKING:
    from roadflow.project import Project

# Assumptions behind an estimate, in tokens where no unit is named. None has been measured on a hosted model.
_SHOTS_A_LINE = 0.5
_THINKING = 1500
_ENTITIES_A_SCENE = 700
_BIBLE_OUTPUT_A_SCENE = 200
_SHOT_INPUT_AND_OUTPUT = {
    DirectorStep.COVERAGE: (0, 70),
    DirectorStep.STAGING: (70, 200),
    DirectorStep.TEXT: (250, 100),
    DirectorStep.REVIEW: (350, 20),
}


class DirectorV1:
    def __init__(self, project: "Project", meter: Meter) -> None:
        self._asker = Asker(project, meter)
        self._pack = project.pack

    @property
    def name(self) -> str:
        return self._asker.model.name

    def require_key(self) -> None:
        self._asker.require_key()

    def bible(self, brief: BibleBrief) -> WrittenBible:
        session = Session(self._asker, self._pack, instructions, brief.draft.episode, brief.draft.episode)
        with session.keeping_rounds():
            return WrittenBible(self._bible(session, brief), session.rounds)

    def direct(self, brief: SceneBrief) -> DirectedScene:
        session = Session(self._asker, self._pack, instructions, brief.episode, f"{brief.episode}.S{brief.scene.key}")
        with session.keeping_rounds():
            return direct_scene(session, brief)

    def quote(self, brief: BibleBrief, scenes: Sequence[Scene]) -> DirectorEstimate:
        """Further tries and repairs are not counted, and nor are answers that the ledger already holds."""
        costs: list[float | None] = []
        if opened := len(brief.open_scenes):
            steps = (DirectorStep.WORLD, DirectorStep.CONTINUITY)
            costs += [self._cost(step, world_material(brief), 0, opened * _BIBLE_OUTPUT_A_SCENE) for step in steps]
        for scene in scenes:
            lines, shots = {"lines": numbered_lines(scene)}, _likely_shots(scene)
            costs += [
                self._cost(step, lines, _ENTITIES_A_SCENE + shots * read, shots * written)
                for step, (read, written) in _SHOT_INPUT_AND_OUTPUT.items()
            ]
        cost_usd = None if None in costs else sum(cost or 0.0 for cost in costs)
        return DirectorEstimate(len(costs), cost_usd, sum(map(_likely_shots, scenes)))

    def _bible(self, session: Session[DirectorStep], brief: BibleBrief) -> Bible:
        scenes = len(brief.open_scenes)
        world = session.ask(
            DirectorStep.WORLD, world_material(brief), World, lambda new: world_problems(brief, new), scenes
        )
        style = self._style(world) if brief.style is None else brief.style
        unused = undescribed(brief, world)
        entities = {id_: entity for id_, entity in entities_after(brief, world).items() if id_ not in unused}
        task = ContinuityTask(brief, style, entities)
        continuity = session.ask(DirectorStep.CONTINUITY, task.material(), Continuity, task.problems, scenes)
        frozen = {entity.id for entity in brief.entities} - brief.placeholders
        written = [entity for entity in entities.values() if entity.id not in frozen]
        return Bible(
            style=style,
            entities=(*written, *task.outfits(continuity)),
            plates=tuple(task.plates(continuity)),
            scenes=task.parts(continuity),
        )

    def _style(self, world: World) -> str:
        return self._pack.text("director.style", look=world.look, period=world.period, place=world.place)

    def _cost(self, step: DirectorStep, material: Mapping[str, object], more_input: int, output: int) -> float | None:
        known_input = len((instructions(self._pack, step) + as_material(material)).encode()) // 4
        return self._asker.model.facts.cost_usd(known_input + more_input, _THINKING + output)


def _likely_shots(scene: Scene) -> int:
    return 1 + math.floor(len(scene.elements) * _SHOTS_A_LINE)

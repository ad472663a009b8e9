"""The director's steps as questions, and the record of what each was answered."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from enum import StrEnum
from typing import TypeVar

from pydantic import JsonValue

from roadflow.core.errors import RoadflowError
from roadflow.plan import vocabulary
from roadflow.planning.directors.llm.answers import Answer, Mistake
from roadflow.rules.prompts.pack import Pack
from roadflow.store.asker import Asker, Question

A = TypeVar("A", bound=Answer)

GLOSSARY: Mapping[str, type[StrEnum]] = {
    "kind": vocabulary.EntityKind,
    "time": vocabulary.TimeOfDay,
    "setting": vocabulary.Setting,
    "usage": vocabulary.Usage,
    "framing": vocabulary.Framing,
    "focus": vocabulary.Focus,
    "angle": vocabulary.Angle,
    "presence": vocabulary.Presence,
    "position": vocabulary.Position,
    "depth": vocabulary.Depth,
    "facing": vocabulary.Direction,
    "directionality": vocabulary.Directionality,
    "entity_type": vocabulary.KeepKind,
    "mistake": Mistake,
}
_STAGING_FIELDS = ("framing", "focus", "angle", "presence", "position", "depth", "facing", "directionality")


class DirectorStep(StrEnum):
    WORLD = "world"
    CONTINUITY = "continuity"
    COVERAGE = "coverage"
    STAGING = "staging"
    TEXT = "text"
    REVIEW = "review"
    REPAIR = "repair"
    RECHECK = "recheck"

    @property
    def is_of_bible(self) -> bool:
        return self in (DirectorStep.WORLD, DirectorStep.CONTINUITY)


_EXPLAINED = {
    DirectorStep.WORLD: ("kind",),
    DirectorStep.CONTINUITY: ("time", "setting"),
    DirectorStep.COVERAGE: ("usage",),
    DirectorStep.STAGING: (*_STAGING_FIELDS, "entity_type"),
    DirectorStep.TEXT: ("framing", "focus", "presence"),
    DirectorStep.REVIEW: ("presence", "facing", "mistake"),
    DirectorStep.REPAIR: (*_STAGING_FIELDS, "entity_type", "usage"),
    DirectorStep.RECHECK: ("presence", "facing", "mistake"),
}
# Room to think, and then room for each scene or shot that the answer speaks of.
_THINKING_TOKENS = 12_000
_TOKENS_AN_ITEM = 600


def instructions(pack: Pack, step: DirectorStep) -> str:
    rules = {name: pack.text(f"director_scene.{name}") for name in ("staging_rules", "text_rules")}
    task = pack.text(f"director_{'bible' if step.is_of_bible else 'scene'}.{step}", **rules)
    glossary = [_explained(pack, field) for field in _EXPLAINED[step]]
    return pack.text("director.instructions", task="\n\n".join([task, *glossary]))


def _explained(pack: Pack, field: str) -> str:
    values = (
        pack.text("director.value", value=value, meaning=pack.text(f"director.values.{field}.{value}"))
        for value in GLOSSARY[field]
    )
    return pack.text("director.field", field=field, values="\n".join(values))


def as_material(document: Mapping[str, object]) -> str:
    """As JSON, no script can close a delimiter or pose as a note."""
    return json.dumps(document, ensure_ascii=False, separators=(",", ":"))


def output_tokens(items: int) -> int:
    return _THINKING_TOKENS + _TOKENS_AN_ITEM * items


class Session:
    """The questions about one bible or one scene. `subject` is for people, and is never sent."""

    def __init__(self, asker: Asker, pack: Pack, episode: str, subject: str) -> None:
        self.pack = pack
        self.rounds: list[JsonValue] = []
        self._asker = asker
        self._episode = episode
        self._subject = subject

    def ask(
        self,
        step: DirectorStep,
        material: Mapping[str, object],
        shape: type[A],
        check: Callable[[A], list[str]],
        items: int,
    ) -> A:
        question = Question(
            instructions(self.pack, step),
            as_material(material),
            shape,
            subject=f"the {step} of {self._subject}",
            episode=self._episode,
            check=check,
            max_output_tokens=output_tokens(items),
            on_rejected=lambda text, problems: self.record(step, rejected=text, problems=list(problems)),
        )
        answer = self._asker.ask(question)
        self.record(step, answer=answer.model_dump(mode="json"))
        return answer

    def record(self, step: str, **facts: JsonValue) -> None:
        self.rounds.append({"step": str(step), **facts})

    @contextmanager
    def keeping_rounds(self) -> Iterator[None]:
        """A failure carries the rounds that led to it."""
        try:
            yield
        except RoadflowError as error:
            vars(error)["rounds"] = self.rounds
            raise

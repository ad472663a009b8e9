"""Asks a director's questions, and keeps the record of what each was answered."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Generic, TypeVar

from pydantic import BaseModel, JsonValue

from roadflow.core.errors import RoadflowError
from roadflow.rules.prompts.pack import Pack
from roadflow.store.asker import Asker, Question

A = TypeVar("A", bound=BaseModel)
S = TypeVar("S", bound=str)

# Room to think, and then room for each scene or shot that the answer speaks of.
_THINKING_TOKENS = 12_000
_TOKENS_AN_ITEM = 600


def as_material(document: Mapping[str, object]) -> str:
    """As JSON, no script can close a delimiter or pose as a note."""
    return json.dumps(document, ensure_ascii=False, separators=(",", ":"))


class Session(Generic[S]):
    """The questions about one bible or one scene. `subject` is for people, and is never sent."""

    def __init__(
        self, asker: Asker, pack: Pack, instructions: Callable[[Pack, S], str], episode: str, subject: str
    ) -> None:
        self.pack = pack
        self.rounds: list[JsonValue] = []
        self._asker = asker
        self._instructions = instructions
        self._episode = episode
        self._subject = subject

    def ask(
        self,
        step: S,
        material: Mapping[str, object],
        shape: type[A],
        check: Callable[[A], list[str]],
        items: int,
    ) -> A:
        question = Question(
            self._instructions(self.pack, step),
            as_material(material),
            shape,
            subject=f"the {step} of {self._subject}",
            episode=self._episode,
            check=check,
            max_output_tokens=_THINKING_TOKENS + _TOKENS_AN_ITEM * items,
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

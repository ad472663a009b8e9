"""Asks a director's questions, and keeps the record of what each was answered."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeVar

from pydantic import BaseModel, JsonValue

from roadflow.core.errors import RoadflowError
from roadflow.rules.prompts.pack import Pack
from roadflow.store.asker import Asker, TextQuestion

A = TypeVar("A", bound=BaseModel)

# Beyond the room to think, room for each scene or shot that the answer speaks of.
_TOKENS_AN_ITEM = 600


def as_material(document: Mapping[str, object]) -> str:
    """As JSON, no script can close a delimiter or pose as a note."""
    return json.dumps(document, ensure_ascii=False, separators=(",", ":"))


class Session:
    """The questions about one bible or one scene. `subject` is for people, and is never sent."""

    def __init__(
        self,
        asker: Asker,
        pack: Pack,
        instructions: Callable[[Pack, str], str],
        episode: str,
        subject: str,
        thinking_tokens: int,
    ) -> None:
        self.pack = pack
        self.rounds: list[JsonValue] = []
        self.asker = asker
        self._thinking_tokens = thinking_tokens
        self._instructions = instructions
        self._episode = episode
        self._subject = subject

    def question(self, step: str, material: Mapping[str, object], shape: type[A], items: int) -> TextQuestion[A]:
        return TextQuestion(
            self._instructions(self.pack, step),
            as_material(material),
            shape,
            subject=f"the {step} of {self._subject}",
            episode=self._episode,
            max_output_tokens=self._thinking_tokens + _TOKENS_AN_ITEM * items,
            on_rejected=lambda text, problems: self.record(step, rejected=text, problems=list(problems)),
        )

    def ask(
        self, step: str, material: Mapping[str, object], shape: type[A], check: Callable[[A], list[str]], items: int
    ) -> A:
        answer = self.asker.ask(replace(self.question(step, material, shape, items), check=check))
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

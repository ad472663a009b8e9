"""Asks for one part of the bible. Where entries are faulty, only those are bought again."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, TypeVar

from pydantic import BaseModel, create_model

from roadflow.plan.model import Text
from roadflow.planning.directors.llm.session import Session
from roadflow.planning.directors.llm.v2.questions import CORRECTION_OF, BibleStep

A = TypeVar("A", bound=BaseModel)


def ask_and_correct(
    session: Session,
    step: BibleStep,
    material: Mapping[str, object],
    shape: type[A],
    check: Callable[[A], list[str]],
    items: int,
) -> A:
    answer = session.ask(step, material, shape, lambda _: [], items)
    if not (problems := list(dict.fromkeys(check(answer)))):
        return answer
    session.record(step, problems=list(problems))
    material = {**material, "your_answer": answer.model_dump(mode="json"), "problems": problems}
    correction = session.ask(
        CORRECTION_OF[step], material, correction_shape(shape), lambda new: check(_corrected(answer, new)), items
    )
    return _corrected(answer, correction)


@cache
def correction_shape(shape: type[BaseModel]) -> type[BaseModel]:
    return create_model(f"{shape.__name__}Correction", __base__=shape, __module__=__name__, withdrawn=(list[Text], ...))


def _corrected(answer: A, correction: BaseModel) -> A:
    """An entry that is given again replaces the old one in its place. What is left empty stays as it was."""
    given, changes = dict(correction), dict[str, object]()
    for name, old in answer:
        if isinstance(old, list):
            again = {_key(entry): entry for entry in given[name]}
            kept = {_key(entry): entry for entry in old if _key(entry) not in given["withdrawn"]}
            changes[name] = list((kept | again).values())
        else:
            changes[name] = given[name] or old
    return answer.model_copy(update=changes)


def _key(entry: Any) -> str:
    return str(getattr(entry, "id", getattr(entry, "ref", entry)))

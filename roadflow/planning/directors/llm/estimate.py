"""What a director's questions are likely to cost, and the cap under which the last of them is still sent."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from roadflow.planning.directors.interface import DirectorEstimate
from roadflow.planning.directors.llm.session import Session

# Assumptions. None has been measured on a hosted model.
_THINKING_TOKENS = 1500
_FURTHER_TRIES = 0.1
_BYTES_A_TOKEN = 4


@dataclass(frozen=True)
class LikelyCall:
    step: str
    shape: type[BaseModel]
    material: Mapping[str, object]
    """As much of it as is known before any answer."""
    more_input_tokens: int
    output_tokens: int
    items: int
    chance: float = 1.0


def estimated(session: Session, calls: Sequence[LikelyCall], stills: int) -> DirectorEstimate:
    """A call is sent only if the most that it could cost fits under the cap, so the cap needs room for one such."""
    costs, ceilings = [], []
    for call in calls:
        material = {**call.material, "": " " * call.more_input_tokens * _BYTES_A_TOKEN}
        question = session.question(call.step, material, call.shape, call.items)
        read = len((question.instructions + question.material).encode()) // _BYTES_A_TOKEN
        cost = session.asker.model.facts.cost_usd(read, _THINKING_TOKENS + call.output_tokens)
        costs.append(cost and cost * call.chance * (1 + _FURTHER_TRIES))
        ceilings.append(session.asker.quote(question).ceiling_usd)
    count = round(sum(call.chance for call in calls) * (1 + _FURTHER_TRIES))
    cost_usd = None if None in costs else sum(_known(costs))
    if cost_usd is None or None in ceilings:
        return DirectorEstimate(count, cost_usd, stills, None)
    return DirectorEstimate(
        count, cost_usd, stills, math.ceil((cost_usd + max(_known(ceilings), default=0)) * 100) / 100
    )


def _known(amounts: Iterable[float | None]) -> Iterable[float]:
    return (amount or 0.0 for amount in amounts)

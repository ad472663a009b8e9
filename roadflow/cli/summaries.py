"""Sentences that several commands print."""

from collections import Counter
from collections.abc import Iterable, Sequence

from roadflow.api.effects import Effects
from roadflow.api.states import StillStatus
from roadflow.cli.output import say
from roadflow.core.counts import listed

CHECK_SCRIPT = "check against the script"


def states_in_words(stills: Iterable[StillStatus]) -> str:
    """An approved still that is stale is counted apart, as no render will change it."""
    states = Counter(each.state + " and approved" * (each.approved and each.state == "stale") for each in stills)
    return ", ".join(f"{number} {state}" for state, number in states.items())


def labels(stills: Iterable[str]) -> list[str]:
    return [name.partition(".")[2] for name in stills]


def tell_unchecked(stills: Sequence[str]) -> None:
    if stills:
        say(f"The script was rewritten under {listed(stills)}: {CHECK_SCRIPT}, then run `roadflow checked STILL`.")


def tell_effects(effects: Effects) -> None:
    if effects.stale:
        say(f"Now stale: {listed(effects.stale)}.")

"""Sentences that several commands print."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from roadflow.api.effects import Effects, StillCaution
from roadflow.api.reviews import TakeFinding
from roadflow.api.states import StillStatus
from roadflow.cli.output import say
from roadflow.core.counts import counted, listed

CHECK_SCRIPT = "check against the script"
MOST_LINES = 8


def states_in_words(stills: Iterable[StillStatus]) -> str:
    """An approved still that is stale is counted apart, as no render will change it."""
    states = Counter(each.state + " and approved" * (each.approved and each.state == "stale") for each in stills)
    return ", ".join(f"{number} {state}" for state, number in states.items())


def labels(stills: Iterable[str]) -> list[str]:
    return [name.partition(".")[2] for name in stills]


def tell_unchecked(stills: Sequence[str]) -> None:
    if stills:
        say(f"The script was rewritten under {listed(stills)}: {CHECK_SCRIPT}, then run `roadflow checked STILL`.")


def tell_review(findings: Iterable[TakeFinding]) -> None:
    for each in findings:
        say(f"  {each.text} [{each.key}{', dismissed' * each.dismissed}]")
        if not each.dismissed:
            say(f"    Touch-up: {each.touch_up}")


def tell_effects(effects: Effects) -> None:
    for state, stills in (("stale", effects.stale), ("blocked", effects.blocked)):
        if stills:
            say(f"Now {state}: {listed(stills)}.")
    _say_some([f"  {each.text.rstrip('.')} ({counted(len(each.stills), 'still')})" for each in effects.causes])
    tell_warnings(effects.warnings)
    tell_unchecked(effects.check_script)


def tell_warnings(warnings: Sequence[StillCaution], tell: Callable[[str], None] = say) -> None:
    _say_some([f"Warning: {each.still}: {each.explanation}" for each in warnings], tell)


def _say_some(lines: Sequence[str], tell: Callable[[str], None] = say) -> None:
    for line in lines[:MOST_LINES]:
        tell(line)
    if len(lines) > MOST_LINES:
        tell(f"  And {len(lines) - MOST_LINES} more, which `roadflow status` and `roadflow show` give.")

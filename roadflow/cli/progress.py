"""Shows a render's events in a terminal, and turns the first Ctrl-C into a request to stop."""

import signal
import threading
from contextlib import ExitStack
from typing import TYPE_CHECKING, Self

from roadflow.api.events import (
    DrawingStarted,
    Event,
    Noticed,
    PictureFinished,
    PlanningStarted,
    Priced,
    Stopping,
    WorkUnplaced,
)
from roadflow.api.quotes import Price
from roadflow.cli.output import warn
from roadflow.cli.summaries import tell_warnings
from roadflow.core.counts import counted, dollars

if TYPE_CHECKING:
    from rich.progress import Progress

_ONLY_A_DRAFT = (
    "The plan is only a draft, with no costumes or props. For a directed one, set text.model and use --replan."
)
_STOPPING = "Stopping. Calls in flight are paid for, so they finish. Ctrl-C again abandons them."


class RenderWatcher(ExitStack):
    def __enter__(self) -> Self:
        self.stop = threading.Event()
        self._progress: Progress | None = None
        return self

    def __call__(self, event: Event) -> None:
        match event:
            case Priced():
                if event.draft_plan and event.price.image_calls:
                    warn(_ONLY_A_DRAFT)
                tell_warnings(event.warnings, warn)
                warn(f"This makes {price_in_words(event.price)}.")
            case PlanningStarted():
                warn(f"Planning {counted(len(event.scenes), 'scene')} of {event.episode}.")
            case WorkUnplaced():
                warn(event.report)
            case Noticed():
                warn(event.text)
            case DrawingStarted():
                self._start(event)
            case PictureFinished() if self._progress:
                self._progress.update(self._progress.task_ids[0], completed=event.done)
            case Stopping() if self._progress:
                self._progress.console.print(_STOPPING)

    def _start(self, event: DrawingStarted) -> None:
        from rich.console import Console
        from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

        if threading.current_thread() is threading.main_thread():
            self.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, self._interrupt))
        columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn(), TimeElapsedColumn())
        progress = Progress(*columns, console=Console(stderr=True), redirect_stdout=False, refresh_per_second=4)
        self._progress = self.enter_context(progress)
        progress.add_task("Sketching" if event.sketches else "Drawing", total=event.total)

    def _interrupt(self, number: int, frame: object) -> None:
        self.stop.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)


def price_in_words(price: Price) -> str:
    images = counted(price.image_calls, "image call")
    cost = "an unknown cost" if price.cost_usd is None else f"about {dollars(price.cost_usd)}"
    if not price.estimate:
        return f"{images}, sheets and plates included, at {'no cost' if price.cost_usd == 0 else cost}"
    texts = counted(price.text_calls, "text call")
    cap = f". A cap must be {dollars(price.cap_usd)} or more, to leave room for one call" if price.cap_usd else ""
    return f"about {texts} and {images}, at {cost}: an estimate, as there are scenes to plan{cap}"

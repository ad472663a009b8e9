"""What a Dagster run works with: the project, and what the run's tags ask of it."""

import json
from collections.abc import Mapping
from dataclasses import asdict

from roadflow.plan.continuity import ContinuityWarning, continuity_warnings
from roadflow.plan.ids import split_still_key
from roadflow.plan.revision import PlanRevision
from roadflow.project import Project
from roadflow.providers.costs import Order
from roadflow.stills.steps import StillRun
from roadflow.store.meter import Meter, StopSignal

# Only commands set these. A run from the UI has none, and needs none.
ORDER_TAG = "roadflow/order"
REVISION_TAG = "roadflow/plan_revision"
DIRECTIONS_TAG = "roadflow/directions"


def order_tag(order: Order) -> dict[str, str]:
    return {ORDER_TAG: json.dumps(asdict(order) | {"retakes": sorted(order.retakes)})}


def tagged_order(tags: Mapping[str, str]) -> Order | None:
    if ORDER_TAG not in tags:
        return None
    fields = json.loads(tags[ORDER_TAG])
    return Order(fields["id"], fields["started_at"], fields["max_cost_usd"], frozenset(fields["retakes"]))


class RunContext:
    """A warm worker keeps one for many runs, so that a plan is parsed and checked for continuity once."""

    def __init__(self, project: Project, stop: StopSignal | None = None) -> None:
        self.project = project
        self.current: StillRun | None = None
        self._stop = stop
        self._warnings: tuple[PlanRevision, dict[str, tuple[ContinuityWarning, ...]]] | None = None

    def meter(self, order: Order) -> Meter:
        return self.project.meter(order, self._stop)

    def revision(self, episode: str, number: int | None = None) -> PlanRevision:
        return self.project.ledger.episodes.plan(episode, number) or self.project.revision(episode)

    def begin(self, run_id: str, still: str, order: Order, revision_number: int | None) -> StillRun:
        episode, label = split_still_key(still)
        self.current = StillRun(self.project, self.revision(episode, revision_number), label, self.meter(order), run_id)
        return self.current

    def warnings(self, run: StillRun) -> tuple[ContinuityWarning, ...]:
        revision = run.maker.revision
        if self._warnings is None or self._warnings[0] is not revision:
            draft = self.project.ledger.episodes.draft(revision.episode)
            self._warnings = revision, continuity_warnings(revision.plan, draft.screenplay if draft else None)
        return self._warnings[1].get(run.shot.label, ())

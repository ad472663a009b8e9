"""A still's review. Nothing depends on it, and it pays only in its own job, never in Materialize all."""

from collections.abc import Iterator
from typing import Any

import dagster as dg

from assets.partitions import STILLS
from assets.stills import image
from checks.review import LOOKS_AS_PLANNED, PICTURE_REVIEW, looks_as_planned, review_metadata, review_version
from resources.run_context import begin, explained, meter_of
from roadflow.orchestration.run_context import RunContext
from roadflow.stills.review.reviewer import Reviewer, with_sheets_and_plates

_PAYING_JOB = "review_still"


@dg.multi_asset(
    specs=[dg.AssetSpec(PICTURE_REVIEW, deps=[image], partitions_def=STILLS, group_name="review", skippable=True)],
    check_specs=[LOOKS_AS_PLANNED],
    can_subset=True,  # Only then may a run leave the check without a result.
)
def picture_review(context: dg.AssetExecutionContext, run_context: dg.ResourceParam[RunContext]) -> Iterator[Any]:
    """What a vision model saw in the still, set against the plan. Free: it shows a review that was bought, and skips a
    still that has none. The job `review_still` buys one."""
    with explained():
        progress = begin(run_context, context.run)
        snapshot, resolved = progress.snapshot, progress.resolved
        if context.run.job_name == _PAYING_JOB:
            meter = meter_of(context, run_context)
            reviewer = Reviewer(run_context.project, meter.order, meter.stop)
            for each in reviewer.due((snapshot, each) for each in with_sheets_and_plates([resolved])):
                reviewer.buy(each)
        review = snapshot.review(resolved)
    if review is None or not review.is_telling:
        context.log.info(f"{resolved.name} has no review. The job review_still buys one, unless it is a sketch.")
        return
    if context.selected_asset_keys:
        yield dg.MaterializeResult(
            data_version=dg.DataVersion(review_version(review)), metadata=review_metadata(review)
        )
    if context.selected_asset_check_keys:
        yield looks_as_planned(review)


review_still = dg.define_asset_job(
    _PAYING_JOB,
    selection=[picture_review],
    description="Has review.model look at one still, and at its sheets and plates. Pays once for each take.",
)

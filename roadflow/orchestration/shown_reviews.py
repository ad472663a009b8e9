"""Makes `picture_review` and its check show the findings that `status` gives, without a run."""

import dagster as dg

import roadflow.orchestration.own_packages  # noqa: F401
from checks.review import LOOKS_AS_PLANNED, PICTURE_REVIEW, looks_as_planned, review_metadata, review_version
from roadflow.orchestration.internals.check_records import (
    Target,
    latest_materialisations,
    latest_results,
    report_results,
    withdraw_results,
)
from roadflow.orchestration.internals.names import DATA_VERSION_TAG
from roadflow.stills.review.findings import TakeReview
from roadflow.stills.snapshot import EpisodeSnapshot


def show_reviews(instance: dg.DagsterInstance, snapshot: EpisodeSnapshot) -> None:
    """A still that has come to show an unreviewed take loses its check's result."""
    keys, made = [each.name for each in snapshot.stills], dg.DagsterEventType.ASSET_MATERIALIZATION
    reviews = {each.name: review for each in snapshot.stills if (review := snapshot.review(each)) and review.is_telling}
    tags = instance.event_log_storage.get_latest_tags_by_partition(PICTURE_REVIEW, made, [DATA_VERSION_TAG], keys)
    for key in keys:
        review = reviews.get(key)
        version = {DATA_VERSION_TAG: review_version(review) if review else "none"}
        if (review or key in tags) and tags.get(key) != version:
            metadata = review_metadata(review) if review else {"findings": "this take has not been reviewed"}
            instance.report_runless_asset_event(dg.AssetMaterialization(PICTURE_REVIEW, None, metadata, key, version))
            withdraw_results(instance, [(LOOKS_AS_PLANNED.key, key)])
    if reviews:
        targets, results = latest_materialisations(instance, PICTURE_REVIEW, reviews), latest_results(instance, reviews)
        judged = {key: each.target_id for (check, key), each in results.items() if check == LOOKS_AS_PLANNED.key}
        behind = [key for key, target in targets.items() if judged.get(key) != target.storage_id]
        report_results(instance, [_evaluation(reviews[key], key, targets[key]) for key in behind])


def _evaluation(review: TakeReview, key: str, target: Target) -> dg.AssetCheckEvaluation:
    result = looks_as_planned(review)
    return dg.AssetCheckEvaluation(
        PICTURE_REVIEW,
        LOOKS_AS_PLANNED.name,
        result.passed,
        {},
        target,
        result.severity,
        result.description,
        False,
        key,
    )

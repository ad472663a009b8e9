"""The six assets of a still. One still is one run, whether a command, a click or a backfill started it."""

from collections.abc import Iterator, Sequence
from typing import Any

import dagster as dg

from assets.episodes import shot_list
from assets.metadata import Result, preview, table, verbatim
from assets.partitions import STILLS
from checks.gates import continuity_on, continuity_result, gate_results, gates_on
from resources.run_context import still_run
from roadflow.orchestration.run_context import RunContext
from roadflow.rules.gates.names import Step
from roadflow.stills.steps import StepResult

GROUP = "stills"
_CANDIDATES = ("subject", "attached", "reason")


def _materialised(result: StepResult, checks: Sequence[dg.AssetCheckResult] = (), **metadata: Any) -> Result:
    return dg.MaterializeResult(
        data_version=dg.DataVersion(result.version), metadata=metadata, check_results=[*gate_results(result), *checks]
    )


@dg.asset(
    partitions_def=STILLS,
    group_name=GROUP,
    deps=[shot_list],
    check_specs=[*gates_on(Step.STAGING), continuity_on(Step.STAGING)],
)
def staging(context: dg.AssetExecutionContext, run_context: dg.ResourceParam[RunContext]) -> Result:
    """Who and what is in the frame, where they stand and which way they face. Free."""
    with still_run(context, run_context) as run:
        result, warnings = run.staging(), run_context.warnings(run)
    return _materialised(
        result,
        [continuity_result([warning.finding for warning in warnings])],
        framing=result.decision["framing"],
        cast=table(("id", "outfit", "state", "presence", "position", "facing", "gaze_target"), result.decision["cast"]),
        props=table(("id", "reference_required", "orientation", "position"), result.decision["props"]),
        lineage=", ".join(result.decision["lineage"]),
    )


@dg.asset(partitions_def=STILLS, group_name=GROUP, deps=[staging], check_specs=gates_on(Step.SCENE_DETAIL))
def scene_detail(context: dg.AssetExecutionContext, run_context: dg.ResourceParam[RunContext]) -> Result:
    """The shot's text and its variations, with the entities that each names. Free."""
    with still_run(context, run_context) as run:
        result = run.scene_detail()
    return _materialised(result, prompts=table(("text", "names"), result.decision["prompts"]))


@dg.asset(partitions_def=STILLS, group_name=GROUP, deps=[scene_detail], check_specs=gates_on(Step.CHAIN_BACKGROUND))
def chain_background(context: dg.AssetExecutionContext, run_context: dg.ResourceParam[RunContext]) -> Result:
    """Which background the still gets, and why. Pays for its plate and that plate's ancestors, if they are missing."""
    with still_run(context, run_context) as run:
        result = run.chain_background()
    return _materialised(
        result,
        background=result.decision["subject"] or "none",
        chain=" from ".join(result.decision["chain"]) or "none",
        candidates=table(_CANDIDATES, result.decision["candidates"]),
    )


@dg.asset(partitions_def=STILLS, group_name=GROUP, deps=[chain_background], check_specs=gates_on(Step.REF_PAYLOAD))
def ref_payload(context: dg.AssetExecutionContext, run_context: dg.ResourceParam[RunContext]) -> Result:
    """The numbered reference pictures, each with its role. Pays for the sheets and earlier stills that are missing."""
    with still_run(context, run_context) as run:
        result = run.ref_payload()
    return _materialised(
        result,
        references=table(("number", "role", "subject", "label", "required", "sha256"), result.decision["references"]),
        candidates=table(_CANDIDATES, result.decision["candidates"]),
    )


@dg.asset(partitions_def=STILLS, group_name=GROUP, deps=[ref_payload], check_specs=gates_on(Step.FINAL_PROMPT))
def final_prompt(context: dg.AssetExecutionContext, run_context: dg.ResourceParam[RunContext]) -> Result:
    """The exact words that the image model will read. To change them, edit the plan. Free."""
    with still_run(context, run_context) as run:
        result = run.final_prompt()
    return _materialised(result, prompt=verbatim(result.decision["prompt"]), pack=result.decision["pack"])


@dg.asset(partitions_def=STILLS, group_name=GROUP, deps=[final_prompt], check_specs=gates_on(Step.IMAGE))
def image(
    context: dg.AssetExecutionContext, run_context: dg.ResourceParam[RunContext]
) -> Iterator[Result | dg.AssetCheckResult]:
    """The picture, with its receipt. Pays for one call unless the request was answered before. It demands every
    gate, also when it is selected alone."""
    with still_run(context, run_context) as run:
        result = run.image()
        if run.error is not None:
            yield from gate_results(result)
            raise run.error
        thumbnail = run.folder.thumbnail(result.resolved.picture) if result.resolved.picture else None
    yield _materialised(
        result,
        preview=preview(thumbnail) if thumbnail else "none",
        file=dg.MetadataValue.path(result.decision["image"]),
        take=result.decision["take"],
        state=result.decision["state"],
        drawn_by=result.decision["model"] or "your own picture",
        receipt=table(("number", "role", "subject", "sha256"), result.decision["actual_attached_refs"] or ()),
        made_in_this_run=", ".join(run.maker.made) or "nothing",
    )


STILL_ASSETS = (staging, scene_detail, chain_background, ref_payload, final_prompt, image)

"""The grounding report of one location in one episode. Nothing depends on it, so it can block nothing."""

import dagster as dg

from assets.episodes import shot_list
from assets.metadata import table
from assets.partitions import LOCATIONS, unmapped
from resources.run_context import explained, meter_of
from roadflow.orchestration.run_context import RunContext
from roadflow.plan.ids import split_still_key
from roadflow.reports.grounding.dossier import compile_dossier
from roadflow.reports.grounding.report import write_report

_COLUMNS = ("plate", "severity", "type", "cue", "reason", "quote")


class GroundingConfig(dg.Config):
    generate: bool = False
    """Have the text model write a bible and look at each plate's picture. This is paid."""


@dg.asset(partitions_def=LOCATIONS, group_name="grounding", deps=[unmapped(shot_list)])
def location_grounding(
    context: dg.AssetExecutionContext, config: GroundingConfig, run_context: dg.ResourceParam[RunContext]
) -> dg.MaterializeResult[None]:
    """What the sources say of a location, and where its plates may disagree. Free unless `generate` is set."""
    with explained():
        dossier = compile_dossier(run_context.project, *split_still_key(context.partition_key))
        meter = meter_of(context, run_context) if config.generate else None
        report = write_report(run_context.project, dossier, meter)
        if report.errors:
            context.log.info(f"The report and its log are in {report.folder}")
            raise report.errors[0]
    return dg.MaterializeResult(
        metadata={
            "page": dg.MetadataValue.path(report.page),
            "location": dossier.location.name,
            "method": report.meta["method"],
            "missing_inputs": ", ".join(dossier.bundle.missing) or "none",
            "evidence": len(dossier.evidence),
            **report.meta["candidates"],
            "failed_citations": report.meta["failed_citations"],
            "cost": str(report.spending),
            "candidates": table(_COLUMNS, (row for row in report.rows() if row["severity"] != "info")),
        }
    )

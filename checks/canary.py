"""The canary as an asset with two checks, and the sensor that runs it daily. Nothing depends on it."""

from collections.abc import Sequence
from dataclasses import asdict

import dagster as dg

from assets.metadata import Result, plain, table
from resources.run_context import explained
from roadflow.orchestration.run_context import RunContext
from roadflow.reports.canary.drift import Drift
from roadflow.reports.canary.report import run_canary
from roadflow.reports.canary.webhook import WebhookError, notify

DAY_S = 24 * 60 * 60
_CLAIMS = {
    "scenarios_hold": "The installed rules and the prompt pack give what the seventeen built-in scenarios demand.",
    "pins_hold": "Each pinned still has its pinned references, both in the plan and in its latest receipt.",
}


@dg.asset(
    group_name="monitoring",
    check_specs=[
        dg.AssetCheckSpec(name, asset="canary", description=claim, blocking=True) for name, claim in _CLAIMS.items()
    ],
)
def canary(context: dg.AssetExecutionContext, run_context: dg.ResourceParam[RunContext]) -> Result:
    """Notices drift in the reference rules and in the stills that `roadflow canary pin` has pinned. It calls no model,
    and blocks no still. Findings go to the webhook, if one is set."""
    with explained():
        report = run_canary(run_context.project)
    try:
        webhook = "posted" if notify(run_context.project, report) else "not posted"
    except WebhookError as error:
        context.log.error(str(error))
        webhook = error.cause
    return dg.MaterializeResult(
        metadata={"findings": len(report.findings), "scenarios": report.scenarios, "pins": report.pins}
        | {"webhook": webhook},
        check_results=[_result("scenarios_hold", report.of_scenarios), _result("pins_hold", report.of_pins)],
    )


canary_job = dg.define_asset_job("run_canary", selection=[canary], description="Runs the canary now. Free.")


@dg.sensor(job=canary_job, minimum_interval_seconds=DAY_S, default_status=dg.DefaultSensorStatus.RUNNING)
def canary_sensor() -> dg.RunRequest:
    """Runs the canary once a day, and at start-up if a day has passed. It never makes a paid call."""
    return dg.RunRequest(tags={"dagster/priority": "1"})


def _result(name: str, findings: Sequence[Drift]) -> dg.AssetCheckResult:
    rows = table(("still", "detail", "expected", "found", "fix"), map(asdict, findings))
    return dg.AssetCheckResult(
        check_name=name,
        passed=not findings,
        description=plain(findings[:3]),
        metadata={"expected": _CLAIMS[name], **({"findings": rows} if findings else {"found": "as expected"})},
    )

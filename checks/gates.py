"""The gates as blocking, partitioned asset checks, and continuity as one that only warns.

Each is evaluated inside its asset's step. So no selection can leave a gate out, and a check costs no step of its own.
"""

import warnings
from collections.abc import Sequence
from dataclasses import asdict

import dagster as dg

from assets.metadata import plain, table
from assets.partitions import STILLS
from roadflow.core.findings import Finding
from roadflow.rules.gates.names import CLAIMS, GATES_ON, Step, gate_error
from roadflow.rules.gates.rules import attached_list
from roadflow.stills.out.documents import CONTINUITY, CONTINUITY_CLAIM
from roadflow.stills.steps import StepResult


def gates_on(step: Step) -> list[dg.AssetCheckSpec]:
    return [_spec(gate.value, step, CLAIMS[gate], blocking=True) for gate in GATES_ON[step]]


def continuity_on(step: Step) -> dg.AssetCheckSpec:
    return _spec(CONTINUITY, step, CONTINUITY_CLAIM, blocking=False)


def gate_results(result: StepResult) -> list[dg.AssetCheckResult]:
    attached = attached_list(result.resolved.payload)
    return [
        _result(
            gate.value,
            CLAIMS[gate],
            findings,
            dg.AssetCheckSeverity.ERROR,
            attached=attached,
            **({"code": gate_error(result.resolved.name, {gate: findings}).code} if findings else {}),
        )
        for gate, findings in result.gates.items()
    ]


def continuity_result(findings: Sequence[Finding]) -> dg.AssetCheckResult:
    return _result(CONTINUITY, CONTINUITY_CLAIM, findings, dg.AssetCheckSeverity.WARN)


def _spec(name: str, step: Step, claim: str, *, blocking: bool) -> dg.AssetCheckSpec:
    # Partitioned checks are a preview feature, which is why Dagster is pinned and they are tested.
    with warnings.catch_warnings(action="ignore", category=dg.PreviewWarning):
        return dg.AssetCheckSpec(name, asset=step.value, description=claim, blocking=blocking, partitions_def=STILLS)


def _result(
    name: str, claim: str, findings: Sequence[Finding], severity: dg.AssetCheckSeverity, **facts: str
) -> dg.AssetCheckResult:
    metadata: dict[str, str | dg.TableMetadataValue] = {"expected": claim}
    metadata["found"] = "; ".join(finding.problem for finding in findings) or "as expected"
    if findings:
        metadata["findings"] = table(("problem", "required", "found", "fix"), map(asdict, findings))
    return dg.AssetCheckResult(
        check_name=name,
        passed=not findings,
        severity=severity,
        description=plain(findings),
        metadata=metadata | facts,
    )

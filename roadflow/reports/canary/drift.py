"""What the canary reports."""

from dataclasses import dataclass
from enum import StrEnum


class DriftKind(StrEnum):
    SCENARIO = "scenario"
    STILL_GONE = "still_gone"
    STILL_BLOCKED = "still_blocked"
    PLAN_DRIFT = "plan_drift"
    NO_RECEIPT = "no_receipt"
    RECEIPT_DRIFT = "receipt_drift"


@dataclass(frozen=True, slots=True)
class Drift:
    still: str | None
    """`None` for a scenario, which belongs to no film."""
    rule: DriftKind
    detail: str
    expected: str
    found: str
    fix: str

    def __str__(self) -> str:
        return f"{self.still or 'roadflow'}: {self.detail}. Fix: {self.fix}."

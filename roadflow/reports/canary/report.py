"""One run of the canary, the same for the command and the sensor."""

from dataclasses import asdict, dataclass

from roadflow.core.counts import counted
from roadflow.project import Project
from roadflow.reports.canary.drift import Drift
from roadflow.reports.canary.pin_drift import pin_drift
from roadflow.reports.canary.pins import read_pins
from roadflow.reports.canary.scenarios import scenario_drift, scenarios


@dataclass(frozen=True)
class CanaryReport:
    scenarios: int
    pins: int
    of_scenarios: list[Drift]
    of_pins: list[Drift]

    @property
    def findings(self) -> list[Drift]:
        return [*self.of_scenarios, *self.of_pins]

    @property
    def document(self) -> dict[str, object]:
        return {"findings": list(map(asdict, self.findings)), "scenarios": self.scenarios, "pins": self.pins}

    def __str__(self) -> str:
        found = counted(len(self.findings), "finding") if self.findings else "No findings"
        return f"{found} in {self.scenarios} scenarios and {counted(self.pins, 'pinned still')}."


def run_canary(project: Project, *, receipts: bool = True) -> CanaryReport:
    pins = read_pins(project)
    of_pins = pin_drift(project, pins, receipts=receipts)
    return CanaryReport(len(scenarios(project.pack)), len(pins), scenario_drift(project.pack), of_pins)

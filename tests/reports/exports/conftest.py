import pytest

from roadflow.plan.targets import Target
from roadflow.reports.exports.handoff import Handoff
from roadflow.reports.exports.xlsx import write_xlsx
from tests.reports.exports.studio import draw, project_with

DRAWN = ("S8_Shot4", "S13_Shot7", "S15_Shot1", "S15_Shot5")


@pytest.fixture(scope="session")
def contract(tmp_path_factory):
    """Twenty shots: four drawn, eight blocked and eight missing. No test changes it."""
    project = project_with(tmp_path_factory.mktemp("contract"))
    draw(project, DRAWN)
    return project


@pytest.fixture(scope="session")
def plan(contract):
    return contract.revision("ep01").plan


@pytest.fixture(scope="session")
def workbook(contract, tmp_path_factory):
    path = tmp_path_factory.mktemp("workbook") / "shots.xlsx"
    write_xlsx(Handoff(contract, Target.parse("ep01")), path)
    return path

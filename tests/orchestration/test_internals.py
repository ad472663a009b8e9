"""Dagster's private modules are imported in one package, and the first release's class paths still lead into it."""

import ast
import re
import sqlite3
import subprocess
import sys
import zlib
from contextlib import closing
from pathlib import Path

import dagster as dg
import pytest
import yaml

from roadflow.orchestration.instance import dagster_home, open_instance
from roadflow.rules.audit.sources import INSTALL_ROOT, PACKAGES
from tests.film import FilmFixture
from tests.shortcuts import copy_empty_history

PRIVATE = re.compile(r"dagster\w*(\.\w+)*\._(?!_)")
RELEASED_SQLITE = {
    "event_log_storage": ("live_log", "LiveEventLog"),
    "run_storage": ("storage", "Runs"),
    "schedule_storage": ("storage", "Schedules"),
}


def imported_names(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{each.name}" for each in node.names)


def test_only_the_internals_import_what_dagster_keeps_private():
    sources = [path for package in PACKAGES for path in (INSTALL_ROOT / package).rglob("*.py")]
    importers = [path for path in sources if any(map(PRIVATE.match, imported_names(path)))]
    assert {path.parent for path in importers} == {INSTALL_ROOT / "roadflow/orchestration/internals"}, importers


@pytest.mark.parametrize(
    ("module", "name", "present"),
    [
        ("postgres", "EventLog", "PostgresEventLog"),
        ("postgres", "Runs", "PostgresRuns"),
        ("postgres", "Schedules", "PostgresSchedules"),
        ("launcher", "ProjectCeleryRunLauncher", "ProjectCeleryRunLauncher"),
    ],
)
def test_dagster_finds_the_cluster_classes_of_the_first_release(module, name, present):
    from dagster._serdes.config_class import class_from_code_pointer

    assert class_from_code_pointer(f"roadflow.runner.{module}", name).__name__ == present


@pytest.mark.slow
def test_dagsters_own_command_opens_an_instance_that_the_first_release_wrote(tmp_path, monkeypatch):
    project = FilmFixture(tmp_path).project
    with open_instance(project) as instance:
        from dagster._core.test_utils import create_run_for_test

        run = create_run_for_test(instance, job_name="render_still")
    path = dagster_home(project) / "dagster.yaml"
    settings = yaml.safe_load(path.read_bytes())
    for part, (module, name) in RELEASED_SQLITE.items():
        settings[part] |= {"module": f"roadflow.runner.{module}", "class": name}
    path.write_text(yaml.safe_dump(settings), encoding="utf-8")
    monkeypatch.setenv("DAGSTER_HOME", str(path.parent))
    command = [Path(sys.executable).with_name("dagster"), "run", "list"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
    assert run.run_id in done.stdout, done.stderr


@pytest.mark.slow
def test_the_rehearsal_draws_and_touches_no_project_that_the_environment_names(tmp_path, monkeypatch):
    """On import it keeps quiet about errors, so only this would notice that it had stopped working."""
    monkeypatch.setenv("ROADFLOW_DATABASE_URL", f"sqlite:///{tmp_path}/real.db")
    from roadflow.orchestration.rehearsal import rehearse

    rehearse(tmp_path)
    assert (tmp_path / "out/ep01/S1_Shot1/take-1.png").exists() and not (tmp_path / "real.db").exists()


def test_events_are_stored_deflated_and_plain_ones_still_read(tmp_path):
    project = FilmFixture(tmp_path).project
    copy_empty_history(project)
    with open_instance(project) as instance:
        run = instance.add_run(dg.DagsterRun("render_still"))
        for message in ("older", "newer 장면"):
            instance.report_engine_event(message, run)
        with closing(sqlite3.connect(dagster_home(project) / "history/event_log.db")) as raw, raw:
            (stored,) = raw.execute("SELECT event FROM event_logs WHERE id = 1").fetchone()
            raw.execute("UPDATE event_logs SET event = ? WHERE id = 1", [zlib.decompress(stored).decode()])
        assert [each.message for each in instance.all_logs(run.run_id)] == ["older", "newer 장면"]

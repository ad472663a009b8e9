"""The two sensors that keep the UI true, ticked by hand on a real instance."""

import copy
import json
import time

import dagster as dg
import pytest
from dagster._core.execution.backfill import BulkActionStatus, PartitionBackfill

from assets import sensors
from roadflow.definitions import defs
from roadflow.orchestration.instance import QUIET, open_instance
from roadflow.rules.gates.names import Step
from roadflow.stills.snapshot import EpisodeSnapshot
from tests.film import FilmFixture, plan_of, previous, shot, wait_until

pytestmark = pytest.mark.slow

FIRST, SECOND = "ep01.S1_Shot1", "ep01.S1_Shot2"


class Daemon:
    def __init__(self, instance):
        self.instance, self.cursors = instance, {}

    def tick(self, name):
        given = {"instance": self.instance, "definitions": defs, "resources": defs.resources}
        with (
            dg.build_sensor_context(cursor=self.cursors.get(name), **given) as context,
            dg.partition_loading_context(dynamic_partitions_store=self.instance),
        ):
            tick = defs.resolve_sensor_def(name).evaluate_tick(context)
        self.cursors[name] = tick.cursor
        return tick.run_requests

    def keys(self):
        self.tick("partitions_follow_plans")
        return self.instance.get_dynamic_partitions("stills")

    def pulled(self):
        self.keys()
        return self.tick("show_pulled_stills")

    def run(self, key, tags=None):
        job = defs.resolve_job_def("render_still")
        return job.execute_in_process(QUIET, self.instance, key, raise_on_error=False, tags=tags)

    def materialised(self):
        return self.instance.get_materialized_partitions(dg.AssetKey("image"))


@pytest.fixture
def film(tmp_path, gemini, monkeypatch):
    """Its second still has been made, and has pulled the first."""
    film = FilmFixture(
        tmp_path, gemini, plan_of(shot(1, 1, "Reeds."), shot(1, 2, "A reed.", previous=previous("S1_Shot1")))
    )
    film.make("S1_Shot2")
    monkeypatch.setenv("ROADFLOW_PROJECT", str(film.root))
    monkeypatch.setattr(sensors, "_REST_PER_CPU_S", 0)
    return film


@pytest.fixture
def daemon(film):
    with open_instance(film.project) as instance:
        yield Daemon(instance)


def test_a_pulled_stills_run_is_free_even_if_the_plan_changes_first(film, daemon):
    (request,) = daemon.pulled()
    film.edit("S1_Shot1", prompt="Rushes.")
    assert daemon.run(request.partition_key, request.tags).success
    assert (daemon.materialised(), daemon.pulled(), len(film.server.calls)) == ({FIRST}, [], 2)


def test_a_pulled_stills_run_fails_rather_than_pay_when_the_settings_change(film, daemon):
    (request,) = daemon.pulled()
    film.configure(image='aspect_ratio = "4:3"')
    (failure,) = daemon.run(request.partition_key, request.tags).get_step_failure_events()
    assert failure.step_failure_data.user_failure_data.metadata["code"].value == "cost.cap"
    assert len(film.server.calls) == 2


def test_a_still_that_is_on_its_way_is_left_alone_until_that_is_called_off(daemon):
    instance = daemon.instance
    daemon.keys()
    waiting = instance.add_run(dg.DagsterRun("render_still", tags={"dagster/partition": FIRST}))
    assert daemon.pulled() == []
    assets = [dg.AssetKey(step.value) for step in Step]
    backfill = PartitionBackfill.from_asset_partitions(
        "picked", defs.resolve_asset_graph(), [FIRST], assets, time.time(), {}, instance, False, None, None, None
    )
    instance.add_backfill(backfill)
    instance.report_run_canceled(waiting)
    assert daemon.pulled() == []
    instance.update_backfill(backfill.with_status(BulkActionStatus.CANCELED))
    assert [each.partition_key for each in daemon.pulled()] == [FIRST]


def test_a_tick_reads_no_plan_until_something_changes(film, daemon, monkeypatch):
    board, snapshots, real = film.root / "out/ep01/index.html", [], EpisodeSnapshot.of
    daemon.pulled()
    board.unlink()
    monkeypatch.setattr(EpisodeSnapshot, "of", lambda *given, **more: snapshots.append(given) or real(*given, **more))
    monkeypatch.setattr(sensors, "sync_partitions", None)
    assert (daemon.pulled(), snapshots, board.exists()) == ([], [], False)
    film.project.ledger.takes.choose(film.project.ledger.takes.of()[0], approved=True)
    daemon.pulled()
    assert (len(snapshots), board.exists()) == (1, True)


def test_keys_follow_the_plan_and_a_dropped_still_keeps_its_picture(film, daemon):
    assert daemon.keys() == [FIRST, SECOND]
    pictures, dropped, plan = film.stored_pictures(), film.stored_path("S1_Shot2"), copy.deepcopy(film.plan)
    plan["shots"] = [shot(9, 1), shot(10, 1), plan["shots"][0]]
    film.adopt(plan)
    daemon.instance.add_dynamic_partitions("stills", ["typed by hand"])
    assert daemon.keys() == ["ep01.S9_Shot1", "ep01.S10_Shot1", FIRST]
    assert film.stored_pictures() == pictures and dropped.exists()


def test_a_key_that_passes_to_another_shot_loses_its_history(film, daemon):
    daemon.keys()
    assert daemon.run(FIRST).success and daemon.materialised() == {FIRST}
    film.run("plan", "ep01", "--export", film.root / "plan.json")
    plan = json.loads((film.root / "plan.json").read_bytes())
    plan["shots"] = [shot(1, 1, "Mud.", uid="new"), plan["shots"][0] | {"shot": 2}]
    film.adopt(plan)
    daemon.keys()
    assert daemon.materialised() == set()
    check = dg.AssetCheckKey(dg.AssetKey("ref_payload"), "ref_contract")
    assert daemon.instance.event_log_storage.get_asset_check_execution_history(check, limit=5) == []


def test_a_backfill_of_one_episode_cannot_reach_the_stills_of_others(daemon):
    daemon.keys()
    graph, assets = defs.resolve_asset_graph(), [dg.AssetKey("shot_list"), *(dg.AssetKey(step.value) for step in Step)]
    backfill = PartitionBackfill.from_asset_partitions(
        "all", graph, ["ep01"], assets, time.time(), {}, daemon.instance, False, None, None, None
    )
    targets = backfill.get_asset_backfill_data(graph).target_subset.iterate_asset_partitions()
    assert [each.partition_key for each in targets] == ["ep01"]


def test_a_board_that_does_not_fit_in_one_tick_is_finished_by_later_ones(film, daemon, monkeypatch):
    monkeypatch.setattr(sensors, "_TICK_BUDGET_S", -1)
    written = []
    for _ in range(3):
        daemon.pulled()
        written.append((film.root / "out/ep01/index.html").exists())
    assert written == [False, False, True]


def test_a_runs_page_is_sent_events_as_they_come(film, daemon):
    run, seen = daemon.instance.add_run(dg.DagsterRun("render_still")), []
    daemon.instance.watch_event_logs(run.run_id, None, lambda entry, cursor: seen.append(entry.message))
    with open_instance(film.project) as another:
        another.report_engine_event("still drawing", run)
        assert wait_until(lambda: seen) == ["still drawing"]

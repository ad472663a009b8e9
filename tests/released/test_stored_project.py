"""A project that the release made still opens whole, and nothing in it is paid for again."""

import hashlib

import dagster as dg
import pytest

from tests.released.projects import recorded

RELEASED = recorded("project.json")
STILLS = list(RELEASED["stills"])
RETAKEN, APPROVED, OWN = "ep01.S1_Shot2", "ep01.S1_Shot1", "ep01.S2_Shot2"


def states(folder):
    return [(each["still"], each["state"]) for each in folder.json("status", "ep01")["stills"]]


def assert_untouched(folder):
    assert folder.calls == []
    assert states(folder) == [(still, "current") for still in STILLS]
    for table, count in RELEASED["rows"].items():
        assert folder.rows(f"select count(*) from {table}") == [(count,)], table


def narrowed(present, released):
    """`present` without the fields that were added since."""
    if isinstance(present, dict) and isinstance(released, dict):
        return {name: narrowed(present[name], released[name]) for name in released if name in present}
    if isinstance(present, list) and isinstance(released, list) and len(present) == len(released):
        return [narrowed(*pair) for pair in zip(present, released, strict=True)]
    return present


def test_every_still_is_current(stored):
    assert_untouched(stored)


def test_every_still_shows_its_picture_prompt_and_receipt(stored):
    for still, released in RELEASED["stills"].items():
        shown = stored.json("show", still)
        assert narrowed(shown, released["show"]) == released["show"]
        assert hashlib.sha256((stored.root / shown["image"]).read_bytes()).hexdigest() == released["sha256"]


@pytest.mark.parametrize("still", [RETAKEN, APPROVED, OWN])
def test_the_retake_the_approval_and_the_own_picture_stand(stored, still):
    released = RELEASED["stills"][still]["takes"]
    assert narrowed(stored.json("takes", still)["takes"], released) == released


def test_the_earlier_take_can_be_chosen_again(stored):
    stored.run("choose", RETAKEN, 1)
    shown = stored.json("show", RETAKEN)
    assert (shown["state"], shown["image"], stored.calls) == ("current", "out/ep01/S1_Shot2/take-1.jpg", [])


def test_the_pin_holds(stored):
    report = stored.json("canary")
    assert (report["pins"], report["findings"]) == (1, [])


@pytest.mark.parametrize("name", ["ep01.yaml", "ep01.xlsx"])
def test_an_exported_plan_imports_with_nothing_changed(stored, name):
    stored.run("plan", "ep01", "--import", stored.root / name)
    assert_untouched(stored)


def test_the_same_script_changes_nothing(stored):
    stored.run("add", stored.root / "script.txt", "--episode", "ep01")
    assert_untouched(stored)


@pytest.mark.slow
def test_plan_and_render_make_no_call(stored):
    stored.run("plan", "ep01", "--yes")
    for options in (["--dry-run"], ["--yes"]):
        report = stored.json("render", "ep01", *options)
        assert (report["image_calls"], report["text_calls"]) == (0, 0)
    assert_untouched(stored)
    assert (stored.root / "out" / "ep01" / "index.html").is_file()


@pytest.mark.slow
@pytest.mark.parametrize("moved", [False, True], ids=["in_place", "moved"])
def test_dagsters_history_is_read_and_carried_on(folder, moved):
    assert folder.unpack(moved=moved).json("render", "ep01.S1_Shot3", "--retake", "--yes")["image_calls"] == 1
    with dg.DagsterInstance.from_config(str(folder.root / ".roadflow" / "dagster")) as instance:
        runs = {run.run_id: run for run in instance.get_runs()}
        assert set(RELEASED["runs"]) < set(runs)
        for run_id, events in RELEASED["runs"].items():
            assert runs[run_id].is_success and len(instance.all_logs(run_id)) == events
            assert instance.get_job_snapshot(runs[run_id].job_snapshot_id).name == runs[run_id].job_name
        for asset, partitions in RELEASED["materialized"].items():
            records = instance.fetch_materializations(dg.AssetKey(asset), limit=100).records
            assert {each.partition_key for each in records if each.run_id in RELEASED["runs"]} == set(partitions)

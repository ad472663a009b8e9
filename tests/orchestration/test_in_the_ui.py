"""One real `roadflow ui`, used as an operator uses it. Each test has an episode of its own."""

import signal
from collections import Counter
from contextlib import ExitStack

import dagster as dg
import pytest

from roadflow.orchestration.instance import open_instance
from tests.browser import browser, tab  # noqa: F401
from tests.film import KEY, FilmFixture, plan_of, shot, small_plan
from tests.loopback.gemini_images import GeminiImages
from tests.orchestration.ui import PATIENCE_S, alive, family, patiently, started

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]

SLOTS = "concurrency = 2"
BLOCKED = "ep01.S10_Shot1"
SCRIPT = "INT. BOATHOUSE - DAY\n\nAn oar drips on the floor.\n"
SUCCESS, FAILURE = dg.DagsterRunStatus.SUCCESS, dg.DagsterRunStatus.FAILURE


def first_plan():
    plan = small_plan()
    plan["shots"].append(shot(10, 1, "P03 leans on the wall.", plate="L09B01", cites=["P03"]))
    return plan


def empty_frames(word, count):
    return plan_of(*(shot(1, number, f"{word}, frame {number}.") for number in range(1, count + 1)))


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    """Gives the film, and starts its UI if there is none: one test ends it, and tests may come in any order."""
    with GeminiImages(key=KEY) as server, ExitStack() as stack:
        film = FilmFixture(tmp_path_factory.mktemp("ui") / "영화 one", server, first_plan(), image=SLOTS)
        for package in ("assets", "resources", "checks"):
            (film.root / package).mkdir()
            (film.root / package / "__init__.py").write_text("raise SystemExit('a film of its own')", encoding="utf-8")
        film.ui, film.instance = None, stack.enter_context(open_instance(film.project))

        def with_ui():
            if film.ui is None or film.ui.process.poll() is not None:
                film.ui = stack.enter_context(started(film))
            return film

        yield with_ui


@pytest.fixture
def film(running):
    return running()


def runs(film, **tags):
    return film.instance.get_runs(dg.RunsFilter(tags={f"dagster/{name}": value for name, value in tags.items()}))


def finished(film, run_id):
    patiently(lambda: film.instance.get_run_by_id(run_id).is_finished)
    return film.instance.get_run_by_id(run_id).status


def outcomes(film, backfill, count):
    patiently(lambda: sum(run.is_finished for run in runs(film, backfill=backfill)) == count)
    patiently(lambda: film.instance.get_backfill(backfill).status.name.startswith("COMPLETED"))
    return {run.tags["dagster/partition"]: run.status for run in runs(film, backfill=backfill)}


def log_of(film, run_id):
    return "".join(map(dg.serialize_value, film.instance.all_logs(run_id)))


def materialised(film, asset="image"):
    return film.instance.get_materialized_partitions(dg.AssetKey(asset))


def adopted(film, episode, plan):
    film.adopt(plan, episode)
    keys = [f"{episode}.S{each['scene']}_Shot{each['shot']}" for each in plan["shots"]]
    patiently(lambda: set(keys) <= set(film.ui.partitions()))
    return keys


def episode_backfill(film, episode):
    assert finished(film, film.ui.launch("render_episode", {"dagster/partition": episode})) is SUCCESS
    return next(each for each in film.instance.get_backfills() if each.title == episode)


@pytest.fixture(scope="module")
def first_episode(running):
    """One still alone, before anything else, and then all five from the partition picker."""
    film = running()
    keys, before = [key for key in film.ui.partitions() if key.startswith("ep01.")], len(film.server.calls)
    alone = finished(film, film.ui.materialise("ep01.S1_Shot2"))
    calls_alone = len(film.server.calls) - before
    (own_run,) = patiently(lambda: runs(film, partition="ep01.S1_Shot1"))
    finished(film, own_run.run_id)
    shown = {key for key in materialised(film) if key in keys}
    calls_by_then = len(film.server.calls) - before
    statuses = outcomes(film, film.ui.backfill(keys), len(keys))
    return locals() | {"calls": film.server.calls[before:]}


def test_one_still_pulls_what_it_needs_and_the_earlier_still_shows_for_free(first_episode):
    assert first_episode["alone"] is SUCCESS
    assert first_episode["shown"] == {"ep01.S1_Shot1", "ep01.S1_Shot2"}
    assert first_episode["calls_alone"] == first_episode["calls_by_then"] == 7


def test_keys_list_in_story_order_and_a_blocked_still_fails_alone(film, first_episode):
    keys = ["ep01.S1_Shot1", "ep01.S1_Shot2", "ep01.S2_Shot1", "ep01.S3_Shot1", BLOCKED]
    assert first_episode["keys"] == keys and "ep01" in materialised(film, "shot_list")
    assert first_episode["statuses"] == {key: FAILURE if key == BLOCKED else SUCCESS for key in keys}
    assert [len(runs(film, sensor_name="show_pulled_stills", partition=key)) for key in keys] == [1, 0, 0, 0, 0]


def test_the_ui_sends_what_render_sends_each_once(first_episode, tmp_path):
    with GeminiImages(key=KEY) as server:
        FilmFixture(tmp_path, server, first_plan(), image=SLOTS).run("render", "ep01", code=1)
    sent = Counter((call.path, call.body) for call in first_episode["calls"])
    assert sent == Counter((call.path, call.body) for call in server.calls)
    assert list(sent.values()) == [1] * 12


def test_the_board_follows_runs_from_the_ui(film, first_episode):
    board = film.root / "out/ep01/index.html"
    patiently(
        lambda: (
            board.exists()
            and all(f"{label}/take-1".encode() in board.read_bytes() for label in ("S2_Shot1", "S3_Shot1"))
        )
    )


def test_an_operator_reads_why_a_still_is_blocked(film, first_episode, tab):  # noqa: F811
    tab.set_default_timeout(PATIENCE_S * 1000)
    tab.goto(f"{film.ui.address}/assets/ref_payload?view=checks&checkDetail=ref_contract")
    tab.get_by_text("Execution history").wait_for()
    tab.get_by_text("Partitions", exact=True).last.click()
    tab.get_by_text(BLOCKED, exact=True).first.click()
    row = tab.locator("tr").filter(has_text="a picture of P03").last
    row.wait_for()
    problem, required, attached, fix = row.locator("td").all_inner_texts()
    assert (problem, required) == ("P03 is cited, and is not attached", "a picture of P03")
    assert attached == "L09B01 (background_chain_ref)" and "take it out of cites" in fix


def test_the_episode_job_plans_and_launches_just_its_stills(film):
    (film.root / "two.fountain").write_text(SCRIPT, encoding="utf-8")
    film.run("add", film.root / "two.fountain", "--episode", "2화")
    patiently(lambda: "2화" in film.ui.partitions("shot_list"))
    backfill = episode_backfill(film, "2화")
    keys = [f"2화.{label}" for label in film.states("2화")]
    assert outcomes(film, backfill.backfill_id, len(keys)) == dict.fromkeys(keys, SUCCESS)
    assert set(film.states("2화").values()) == {"current"} and "2화" in materialised(film, "shot_list")
    assert episode_backfill(film, "2화").backfill_id == backfill.backfill_id


def test_a_bad_key_halts_a_backfill_and_the_projects_cap_holds_the_next(film):
    keys, before = adopted(film, "ep03", empty_frames("Dunes", 5)), len(film.server.calls)
    (film.root / ".env").write_text("GEMINI_API_KEY=a-wrong-key\n", encoding="utf-8")
    try:
        halted = episode_backfill(film, "ep03").backfill_id
        assert outcomes(film, halted, len(keys)) == dict.fromkeys(keys, FAILURE)
        assert 1 <= len(film.server.calls) - before <= 2
        assert all("GEMINI_API_KEY" in log_of(film, run.run_id) for run in runs(film, backfill=halted))

        cap_usd = film.project.ledger.calls.spending().known_usd + 0.15
        film.configure(top=f"max_cost_usd = {cap_usd}", image=SLOTS)
        capped = film.ui.backfill(keys)
        assert set(outcomes(film, capped, len(keys)).values()) == {SUCCESS, FAILURE}
        assert film.project.ledger.calls.spending().known_usd <= cap_usd
        assert all("max_cost_usd" in log_of(film, run.run_id) for run in runs(film, backfill=capped) if run.is_failure)
    finally:
        film.configure(image=SLOTS)


def test_a_range_in_one_run_fails_clearly_and_sends_nothing(film):
    (first, last), before = adopted(film, "ep04", empty_frames("Ice", 2)), len(film.server.calls)
    tags = {"dagster/asset_partition_range_start": first, "dagster/asset_partition_range_end": last}
    run_id = film.ui.launch("render_still", tags)
    assert finished(film, run_id) is FAILURE
    assert "one still is one run" in log_of(film, run_id) and len(film.server.calls) == before


def test_the_sensors_are_on_and_the_daemon_has_run_the_canary(film):
    sensors = film.ui.sensors()
    assert [each["sensorState"]["status"] for each in sensors.values()] == ["RUNNING"] * 3
    (run,) = patiently(lambda: runs(film, sensor_name="canary_sensor"))
    assert finished(film, run.run_id) is SUCCESS
    assert not [
        tick for each in sensors.values() for tick in each["sensorState"]["ticks"] if tick["status"] == "FAILURE"
    ]


def test_a_second_ui_is_told_of_the_first(film):
    assert f"already running at {film.ui.address}" in film.run("ui", code=2).stderr


def test_ctrl_c_keeps_the_call_in_flight_sends_no_other_and_leaves_no_process(film):
    plan = plan_of(
        shot(1, 1, "Moss."), shot(1, 2, "More moss.", previous={"shot": "S1_Shot1", "usage": "zoom_in_detail"})
    )
    (_, second), before = adopted(film, "ep05", plan), len(film.server.calls)
    film.server.hold()
    run_id = film.ui.materialise(second)
    film.server.wait_for_calls(before + 1, PATIENCE_S)
    processes = family(film.ui.process)
    film.ui.process.send_signal(signal.SIGINT)
    assert any("Calls in flight" in line for line in film.ui.process.stderr)
    film.server.release()
    assert (film.ui.process.wait(PATIENCE_S), alive(processes)) == (0, [])
    assert film.states("ep05") == {"S1_Shot1": "current", "S1_Shot2": "missing"}
    assert (film.instance.get_run_by_id(run_id).status, len(film.server.calls)) == (FAILURE, before + 1)

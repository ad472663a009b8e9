"""A backfill launches its stills in the order of `render`'s queue."""

from concurrent.futures import ThreadPoolExecutor

from roadflow.orchestration.run_order import chain_lengths
from roadflow.orchestration.task_queue import in_launch_order
from roadflow.stills.snapshot import EpisodeSnapshot
from tests.film import FilmFixture, plan_of, previous, shot, wait_until


def test_the_longest_chain_starts_first_and_a_still_that_must_wait_comes_last(tmp_path):
    plan = plan_of(
        shot(1, 1, "Reeds."),
        shot(2, 1, "Moss.", plate="L09B01"),
        shot(2, 2, "More moss.", previous=previous("S2_Shot1")),
        shot(3, 1, "P03 is cited, which blocks this.", cites=["P03"]),
    )
    film = FilmFixture(tmp_path, plan=plan)

    def order():
        stills = EpisodeSnapshot.of(film.project, "ep01").stills
        return [name.removeprefix("ep01.") for name in in_launch_order(stills, {"ep01": 1})]

    assert order() == ["S2_Shot1", "S1_Shot1", "S3_Shot1", "S2_Shot2"]
    film.make("S2_Shot1")
    assert order() == ["S1_Shot1", "S2_Shot2", "S2_Shot1", "S3_Shot1"]


def test_a_shots_chain_is_its_longest(tmp_path):
    built_on = {2: 1, 3: 2, 4: 1}
    shots = [shot(1, each, previous=previous(f"S1_Shot{earlier}")) for each, earlier in built_on.items()]
    film = FilmFixture(tmp_path, plan=plan_of(shot(1, 1), *shots))
    assert chain_lengths(film.project.revision("ep01").plan) == {"S1_Shot1": 2, "S1_Shot2": 1}


def test_a_still_makes_its_sheet_while_another_process_draws_its_plate(tmp_path, gemini):
    film = FilmFixture(tmp_path, gemini, plan_of(shot(1, 1, "C01 waits.", plate="L09B01", cast=[{"id": "C01"}])))
    with ThreadPoolExecutor(1) as other, film.project.ledger.leases.hold(film.resolved("L09B01").due[0].key):
        made = other.submit(film.make)
        wait_until(lambda: film.project.ledger.takes.of("C01"))
    assert made.result() == ["C01", "L09B01", "S1_Shot1"]

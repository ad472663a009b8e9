"""A backfill launches its stills in the order of `render`'s queue."""

from roadflow.orchestration.task_queue import in_launch_order
from roadflow.stills.snapshot import EpisodeSnapshot
from tests.film import FilmFixture, plan_of, previous, shot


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

"""One edit of a drawn 1,000-still episode in a warm process, with its effects and its board."""

import statistics
import tempfile
import time
from itertools import count
from pathlib import Path

from roadflow import Film
from tests.bench.episodes import episode
from tests.bench.measuring import report
from tests.film import FilmFixture
from tests.loopback.gemini_images import GeminiImages

STILLS = 1000
REPEATS = 7


def median_s(work):
    seconds = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds)


def measure(film):
    film.render("ep01.S1_Shot1")
    numbers = count(2)

    def edit_a_shot():
        edited = film.set_shot(f"ep01.S{next(numbers)}_Shot2", {"angle": "low"})
        assert (len(edited.effects.stale), len(edited.effects.boards)) == (3, 1)

    def describe_a_person():
        assert film.set_entity("C01", {"description": f"aged {next(numbers)}"}).effects.boards

    film.status("ep01")
    report("An edit of one shot among 1,000, effects and board included", median_s(edit_a_shot), 0.5, "s")
    report("status of those 1,000, warm", median_s(lambda: film.status("ep01")), 0.5, "s")
    report("The mark that live views poll", median_s(film.mark) * 1000, 20, "ms")
    report("A new description of a person who is in a third of them", median_s(describe_a_person), 1, "s")


def main():
    with tempfile.TemporaryDirectory() as folder, GeminiImages() as server:
        FilmFixture(folder, server, episode(STILLS)).make()
        measure(Film.open(Path(folder)))


if __name__ == "__main__":
    main()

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


def timed(title, work, target_s):
    """The median, with its CPU time, which a busy machine distorts less."""
    runs = []
    for _ in range(REPEATS):
        wall, cpu = time.perf_counter(), time.process_time()
        work()
        runs.append((time.perf_counter() - wall, time.process_time() - cpu))
    wall_s, cpu_s = map(statistics.median, zip(*runs, strict=True))
    report(title, wall_s, target_s, "s", f"{cpu_s:.3f} CPU s")


def measure(film):
    film.set_shot("ep01.S1_Shot2", {"angle": "low"})  # It writes the first board, with every thumbnail.
    numbers = count(2)

    def edit_a_shot():
        edited = film.set_shot(f"ep01.S{next(numbers)}_Shot2", {"angle": "low"})
        assert (len(edited.effects.stale), len(edited.effects.boards)) == (3, 1)

    def describe_a_person():
        assert film.set_entity("C01", {"description": f"aged {next(numbers)}"}).effects.boards

    timed("An edit of one shot among 1,000, effects and board included", edit_a_shot, 0.5)
    timed("status of those 1,000, warm", lambda: film.status("ep01"), 0.5)
    timed("The mark that live views poll", film.mark, 0.02)
    timed("A new description of a person who is in many of them", describe_a_person, 1)


def main():
    with tempfile.TemporaryDirectory() as folder, GeminiImages() as server:
        FilmFixture(folder, server, episode(STILLS)).make()
        measure(Film.open(Path(folder)))


if __name__ == "__main__":
    main()

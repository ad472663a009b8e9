"""`render` with many calls in flight: its pace, its memory, and the history that it leaves in Dagster."""

import sys
import tempfile

from tests.bench.episodes import episode
from tests.bench.measuring import history_kb, measure, report, report_pace
from tests.film import FilmFixture
from tests.loopback.gemini_images import GeminiImages


def main(stills=288, delay_s=15, slots=32):
    with tempfile.TemporaryDirectory() as folder, GeminiImages(delay_s, real_size=True) as server:
        film = FilmFixture(folder, server, episode(stills), image=f"concurrency = {slots}")
        film.run("plan", "ep01", "--import", film.root / "plan.json")  # As a user does, so the verdicts count too.
        rendered, kb = measure(film, "render", "ep01"), history_kb(film)
    detail = f"{rendered.cpu_s / stills:.2f} CPU s a still"
    report_pace(f"render of {stills} stills", rendered.wall_s, server, slots, 1.16, detail)
    report("Memory, all processes, shared pages counted once", rendered.proportional_mb / 1000, 2, "GB")
    report("Dagster's history, for each still", kb / stills, 150, "kB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

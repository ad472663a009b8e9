"""`render` against a slow loopback provider, and a bare asyncio loop that sends the same calls in the same order."""

import asyncio
import sys
import tempfile
import time

import httpx2

from roadflow.orchestration.task_queue import TaskQueue, tasks_for
from roadflow.stills.dependencies import inputs_first
from roadflow.stills.snapshot import EpisodeSnapshot
from tests.bench.episodes import episode
from tests.bench.measuring import measure, report, report_pace
from tests.film import KEY, FilmFixture
from tests.loopback.gemini_images import GeminiImages

SLOTS = 8


async def bare_loop(server, tasks, calls):
    """No start-up, no ledger, no pictures to read or keep: each recorded body is sent once its inputs are back."""
    schedule, running = TaskQueue(tasks), {}
    async with httpx2.AsyncClient(timeout=300, headers={"x-goog-api-key": KEY}, trust_env=False) as client:
        while True:
            while len(running) < SLOTS and (task := schedule.next()):
                call = calls[task.owner]
                running[asyncio.create_task(client.post(server.url + call.path, content=call.body))] = task
            if not running:
                return
            done, _ = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
            for reply in done:
                reply.result().raise_for_status()
                schedule.finish(running.pop(reply), usable=True)


def main(stills=96, delay_s=10):
    with tempfile.TemporaryDirectory() as folder, GeminiImages(delay_s, real_size=True) as server:
        film = FilmFixture(folder, server, episode(stills), image=f"concurrency = {SLOTS}")
        tasks = tasks_for(EpisodeSnapshot.of(film.project, "ep01").stills, {"ep01": 1}, {})
        rendered = measure(film, "render", "ep01")
        assert (len(server.calls), server.peak_in_flight) == (len(tasks), SLOTS)
        report_pace(f"render of {stills} stills", rendered.wall_s, server, SLOTS, 1.05)
        by_prompt = {call.prompt: call for call in server.calls}
        resolved_pictures = inputs_first(EpisodeSnapshot.of(film.project, "ep01").stills)
        calls = {resolved.owner: by_prompt[resolved.spec.prompts[0]] for resolved in resolved_pictures}
        started = time.monotonic()
        asyncio.run(bare_loop(server, tasks, calls))
        baseline_s = time.monotonic() - started
    detail = f"{rendered.wall_s:.1f} s against {baseline_s:.1f} s, {len(tasks)} calls"
    report(
        "The same, against a bare loop",
        rendered.wall_s / baseline_s,
        1.15,
        "times",
        detail,
    )
    detail = f"{rendered.proportional_mb / 1000:.2f} GB with shared pages counted once"
    report("Memory, all processes, summed resident sizes", rendered.resident_mb / 1000, 2, "GB", detail)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

"""Seeded sequences of renders, retakes, edits, imports, revisions, approvals and killed workers.

SEQUENCES=500 runs more of them. A seed fixes the crew's dice, and not how threads happen to interleave.
"""

import os
import shutil
from contextlib import closing
from random import Random

import pytest

from roadflow import Film
from roadflow.planning.episode_direction import Directions, direct_episode
from roadflow.store.schema import calls
from tests.api.sequences.crew import EPISODE, FIRST_SCRIPT, Crew
from tests.api.sequences.promises import Promises
from tests.api.sequences.threads import Workers
from tests.film import FilmFixture
from tests.loopback.gemini_images import GeminiImages
from tests.servers import postgres, postgres_url  # noqa: F401

pytestmark = pytest.mark.slow

SEQUENCES = int(os.environ.get("SEQUENCES", "12"))
STEPS = 14
WEIGHTS = {
    **{"render": 4, "retake": 4, "click_again": 2, "stop": 1, "kill": 3, "answer": 5, "finish": 1},
    **{"approve": 2, "lift_approval": 1, "choose": 1, "use": 1, "edit": 3, "import_plan": 1, "revise": 1},
}


def plan_the_script(desk):
    (desk.root / "script.fountain").write_text(FIRST_SCRIPT, encoding="utf-8")
    Film.open(desk.root).add(desk.root / "script.fountain", EPISODE)
    direct_episode(desk.project, desk.project.meter(desk.project.new_order()), EPISODE, Directions())


@pytest.fixture(scope="module")
def beginnings(tmp_path_factory):
    """A film that is planned, and the same with all its pictures."""
    planned, drawn = tmp_path_factory.mktemp("planned"), tmp_path_factory.mktemp("drawn")
    with GeminiImages(repeatable=False) as server, pytest.MonkeyPatch.context() as patch:
        for root in (planned, drawn):
            desk = FilmFixture(root, server)
            Workers(desk.project, patch)
            plan_the_script(desk)
        assert Film.open(drawn).render(EPISODE).ok
        # Each sequence has a provider of its own, whose calls it compares with the ledger's.
        desk.project.ledger.database.write(lambda connection: connection.execute(calls.delete()))
    return planned, drawn, drawn


def play(desk, workers, random):
    """Returns how often each thing happened."""
    steps = [random.choice(["render", "retake"]), *random.choices(list(WEIGHTS), list(WEIGHTS.values()), k=STEPS)]
    with closing(desk.project.ledger.database), closing(Crew(desk, workers, random)) as crew:
        promises = Promises(crew)
        for step in (*steps, "finish"):
            print(step)
            crew.take_step(step)
            promises.hold()
    return dict(crew.counts, calls=len(desk.server.calls), deaths=len(workers.killed))


@pytest.mark.parametrize("seed", range(SEQUENCES))
def test_every_promise_holds_through_a_sequence(beginnings, tmp_path, gemini, monkeypatch, record_property, seed):
    random = Random(seed)
    cap_usd, root = random.choice([0.3, 100, 100]), shutil.copytree(random.choice(beginnings), tmp_path / "film")
    desk = FilmFixture(root, gemini, top=f"max_cost_usd = {cap_usd}", image="concurrency = 2")
    record_property("happened", play(desk, Workers(desk.project, monkeypatch), random))


@pytest.mark.parametrize("seed", range(2))
def test_and_on_postgres(request, tmp_path, gemini, monkeypatch, seed):
    top = f'max_cost_usd = 0.8\ndatabase_url = "{request.getfixturevalue("postgres_url")}"'
    desk = FilmFixture(tmp_path, gemini, top=top, image="concurrency = 2")
    workers = Workers(desk.project, monkeypatch)
    plan_the_script(desk)
    assert play(desk, workers, Random(seed))["calls"] > 0

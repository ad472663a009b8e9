"""The promise, on seeded plans."""

import copy
import random

import pytest

from roadflow.plan.ids import raw_ids
from roadflow.stills.resolved import State
from roadflow.stills.snapshot import EpisodeSnapshot
from tests.film import FilmFixture, contract_plan
from tests.loopback.gemini_images import GeminiImages
from tests.stills.plans import prose, random_plan

pytestmark = pytest.mark.slow


def bodies(server):
    return sorted(call.body for call in server.calls)


@pytest.mark.parametrize("seed", range(4))
def test_single_renders_in_any_order_send_what_the_batch_sends(tmp_path, seed):
    plan = random_plan(seed)
    labels = [f"S1_Shot{each['shot']}" for each in plan["shots"]]
    with GeminiImages() as together, GeminiImages() as singly:
        batch = FilmFixture(tmp_path / "batch", together, plan, image="concurrency = 2")
        foreseen = batch.json("render", "ep01", "--dry-run", code=None)["image_calls"]
        batch.run("render", "ep01", code=None)
        single = FilmFixture(tmp_path / "elsewhere" / "single", singly, plan)
        for label in random.Random(seed).sample(labels, len(labels)):
            single.make(label)
    assert bodies(singly) == bodies(together)
    assert len(set(bodies(together))) == len(together.calls) == foreseen > 0
    assert single.states() == batch.states()
    assert set(batch.states().values()) <= {"current", "blocked"}


def reworded(plan, chance):
    plan = copy.deepcopy(plan)
    for each in (*plan["entities"], *plan["plates"]):
        each["description"] = prose(chance)
    for each in plan["shots"]:
        each["prompt"] = f"{prose(chance)} {' '.join(raw_ids(each['prompt']))} {prose(chance)}"
    return relabelled(plan, chance)


def relabelled(plan, chance):
    plan = copy.deepcopy(plan)
    for entity in plan["entities"]:
        entity["name"] = prose(chance)
    return plan


def outline(film):
    return [
        ([(each.role, each.subject, each.required) for each in resolved.payload], list(resolved.failed_gates))
        for resolved in EpisodeSnapshot.of(film.project, "ep01").stills
    ]


@pytest.mark.parametrize("seed", range(12))
def test_rewording_prose_changes_no_role_reference_or_gate(tmp_path, seed):
    film = FilmFixture(tmp_path, plan=random_plan(seed, 20))
    before = outline(film)
    film.adopt(reworded(film.plan, random.Random(seed)))
    assert outline(film) == before


def instructions(film):
    """Each prompt's role instructions, apart from the removals, which say who is meant."""
    blocks = [
        block
        for resolved in EpisodeSnapshot.of(film.project, "ep01").stills
        for block in resolved.spec.prompts[0].split("\n\n")
    ]
    lines = [line for block in blocks if block.startswith("How to use") for line in block.splitlines()]
    return ["- Remove" if line.startswith("- Remove") else line for line in lines]


@pytest.mark.parametrize("seed", range(4))
def test_scrambling_labels_changes_no_instruction(tmp_path, seed):
    film = FilmFixture(tmp_path, plan=random_plan(seed, 20))
    before = instructions(film)
    film.adopt(relabelled(film.plan, random.Random(seed)))
    assert instructions(film) == before != []


@pytest.mark.parametrize("plan", [contract_plan(), *(random_plan(seed, 14) for seed in range(8))], ids=lambda _: "")
def test_a_still_that_its_plan_blocks_makes_no_picture_at_all(tmp_path, gemini, plan):
    film = FilmFixture(tmp_path, gemini, plan)
    brought = film.stored_pictures()
    blocked = [
        resolved for resolved in EpisodeSnapshot.of(film.project, "ep01").stills if resolved.state is State.BLOCKED
    ]
    assert blocked
    assert film.make(*(resolved.spec.subject for resolved in blocked)) == []
    assert film.json("render", blocked[-1].name, code=1)["runs"] == 1
    assert (gemini.calls, film.stored_pictures()) == ([], brought)

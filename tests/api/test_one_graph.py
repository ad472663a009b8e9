"""Runs that Dagster starts by itself, with no command and no tags."""

import dagster as dg
import pytest

from roadflow.orchestration.instance import QUIET, open_instance
from roadflow.orchestration.partitions import sync_partitions
from roadflow.orchestration.runs import job_named
from roadflow.providers.gemini import GeminiModel
from tests.film import FilmFixture, contract_plan, small_plan
from tests.shortcuts import copy_empty_history

pytestmark = pytest.mark.slow


@pytest.fixture
def materialise(tmp_path, gemini, monkeypatch):
    film = FilmFixture(tmp_path, gemini, contract_plan())
    monkeypatch.setenv("ROADFLOW_PROJECT", str(film.root))
    copy_empty_history(film.project)
    with open_instance(film.project) as instance:

        def materialise(label, *assets):
            sync_partitions(film.project, instance)
            return job_named("render_still").execute_in_process(
                QUIET,
                instance,
                partition_key=f"ep01.{label}",
                raise_on_error=False,
                asset_selection=list(map(dg.AssetKey, assets)),
            )

        materialise.film, materialise.instance = film, instance
        yield materialise


def test_one_still_pulls_what_it_needs_and_render_then_gives_those_their_runs(materialise):
    assert materialise("S15_Shot6").success
    film = materialise.film
    assert len(film.server.calls) == 9
    assert [label for label, state in film.states().items() if state == "current"] == [
        "S15_Shot1",
        "S15_Shot5",
        "S15_Shot6",
    ]
    rendered = film.json("render", "ep01.S15_Shot1", "ep01.S15_Shot5", "ep01.S15_Shot6")
    assert (rendered["runs"], rendered["image_calls"]) == (2, 0)


@pytest.mark.parametrize(
    ("label", "gate"),
    [
        ("S19_Shot2", "orientation_given"),
        ("S13_Shot6", "cast_named"),
        ("S23_Shot4", "ref_contract"),
        ("S23_Shot5", "prompt_residue"),
    ],
)
def test_selecting_only_a_paying_step_cannot_go_round_a_gate(materialise, label, gate):
    result = materialise(label, "image")
    (failure,) = result.get_step_failure_events()
    assert gate in failure.event_specific_data.user_failure_data.description
    materialise(label, "chain_background", "ref_payload")
    assert materialise.film.server.calls == []


def test_selecting_only_image_makes_a_sound_still(materialise):
    assert materialise("S8_Shot4", "image").success
    assert len(materialise.film.server.calls[-1].pictures) == 2


@pytest.mark.parametrize("fault", [lambda pictures: pictures[::-1], lambda pictures: pictures[:1] * len(pictures)])
def test_an_adapter_that_hands_over_other_pictures_is_stopped_before_sending(materialise, monkeypatch, fault):
    prepare = GeminiModel.prepare
    monkeypatch.setattr(
        GeminiModel, "prepare", lambda self, request, each, attempt: prepare(self, request, fault(each), attempt)
    )
    result = materialise("S8_Shot4")
    assert [each.check_name for each in result.get_asset_check_evaluations() if not each.passed] == ["sent_as_planned"]
    assert not result.success and not result.asset_materializations_for_node("image")
    assert all(len(call.pictures) < 2 for call in materialise.film.server.calls)


def test_a_run_reads_one_revision_throughout(materialise):
    film = materialise.film
    film.server.script(lambda call: film.edit("S8_Shot4", prompt="C01O02 has changed.") or film.server.answer(call))
    assert materialise("S8_Shot4").success
    assert "sliding door" in film.server.calls[-1].prompt
    assert film.reasons()["S8_Shot4"].startswith("the shot's text changed")


def test_a_keyword_list_in_an_overridden_prompt_blocks_every_still(materialise):
    film = materialise.film
    (film.root / "prompts").mkdir()
    override = '[still]\nopening = "If the text contains these keywords: face, eyes, lips, treat it as a close-up."'
    (film.root / "prompts" / "pictures.toml").write_text(override, encoding="utf-8")
    film.configure(tables='[prompts]\noverrides = "prompts"')
    result = materialise("S8_Shot4")
    assert [each.check_name for each in result.get_asset_check_evaluations() if not each.passed] == ["dispatch_residue"]
    assert film.server.calls == []


def test_dropped_stills_leave_the_partitions_and_keep_their_pictures(materialise):
    film = materialise.film
    materialise("S8_Shot4")
    pictures = film.stored_pictures()
    film.adopt(small_plan())
    sync_partitions(film.project, materialise.instance)
    assert materialise.instance.get_dynamic_partitions("stills") == [f"ep01.{label}" for label in film.states()]
    assert film.stored_pictures() == pictures


def test_a_key_that_passes_to_another_shot_loses_its_history(materialise):
    film, instance = materialise.film, materialise.instance
    materialise("S8_Shot4")
    assert instance.get_materialized_partitions(dg.AssetKey("image")) == {"ep01.S8_Shot4"}
    film.edit("S8_Shot4", uid="another")
    sync_partitions(film.project, instance)
    assert instance.get_materialized_partitions(dg.AssetKey("image")) == set()

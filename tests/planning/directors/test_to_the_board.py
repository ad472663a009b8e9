import json

import pytest

from tests.loopback.comfyui import ComfyUI
from tests.loopback.gemini_images import GeminiImages
from tests.loopback.openai_images import OpenAIImages
from tests.loopback.text import KEY, ROUTES, says
from tests.loopback.text_director import step
from tests.planning.directors.conftest import KITCHEN, SCRIPT

pytestmark = pytest.mark.slow

PAINTERS = {
    "google:gemini-nano-banana-2.1": GeminiImages,
    "openai:gpt-image-2.6-flare": OpenAIImages,
    "comfyui:flux2-klein-4b.json": ComfyUI,
}


@pytest.fixture
def roadflow(run, tmp_path):
    def command(*arguments, exit_code=0):
        result = run("-C", tmp_path, *arguments)
        assert result.exit_code == exit_code, result.output
        assert KEY not in result.output
        return result

    return command


def start(roadflow, folder, script):
    (folder / "script.fountain").write_text(script, encoding="utf-8")
    roadflow("init")
    roadflow("add", folder / "script.fountain", "--episode", "ep01")


def files_with_the_key(folder):
    return [path for path in folder.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()]


@pytest.mark.parametrize("route", ROUTES)
def test_a_script_goes_through_each_text_route_to_a_plan(route, roadflow, server, tmp_path, monkeypatch):
    for name, value in server.environment(route).items():
        monkeypatch.setenv(name, value)
    start(roadflow, tmp_path, SCRIPT)
    roadflow("plan", "ep01")
    roadflow("plan", "ep01", "--export", tmp_path / "plan.json")
    shots = json.loads((tmp_path / "plan.json").read_text(encoding="utf-8"))["shots"]
    assert [shot["framing"] for shot in shots] == ["wide", "close", "close", "wide", "close"]
    roadflow("plan", "ep01")
    assert [call.route for call in server.calls] == [route] * 11
    assert files_with_the_key(tmp_path) == []


@pytest.mark.parametrize("model", PAINTERS)
def test_a_script_goes_through_the_director_and_each_image_provider_to_a_board(
    model, roadflow, server, tmp_path, monkeypatch
):
    finding = {"shot": 3, "mistake": "screen_direction", "problem": "He looks the wrong way.", "fix": "Turn him."}
    server.script(says({"findings": [finding]}), when=step("Review"), times=None)
    with PAINTERS[model](key=KEY) as painter:
        monkeypatch.setenv("ROADFLOW_IMAGE__MODEL", model)
        monkeypatch.setenv("ROADFLOW_IMAGE__BASE_URL", painter.base_url)
        monkeypatch.setenv("ROADFLOW_IMAGE__CONCURRENCY", "2")
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        start(roadflow, tmp_path, KITCHEN)
        report = json.loads(roadflow("render", "ep01", "--json", exit_code=1).stdout)
    assert [still["state"] for still in report["stills"]] == ["current", "current", "blocked"]
    assert "He looks the wrong way" in report["stills"][2]["reason"]
    # Two faces, two costumes, a prop, a plate and two stills.
    assert (report["image_calls"], len(painter.calls), report["text_calls"], len(server.calls)) == (8, 8, 9, 9)
    master = json.loads(roadflow("show", "ep01.S1_Shot1", "--json").stdout)
    assert [each["subject"] for each in master["actual_attached_refs"]] == ["L01B01", "C01O01", "C02O02", "P01"]
    assert "You came back." in (tmp_path / "out/ep01/index.html").read_text(encoding="utf-8")
    assert files_with_the_key(tmp_path) == []


def test_a_bad_key_stops_a_render_and_is_written_nowhere(roadflow, server, tmp_path, monkeypatch):
    for name, value in server.environment("compatible").items():
        monkeypatch.setenv(name, value)
    server.key = "another"
    start(roadflow, tmp_path, SCRIPT)
    assert "COMPATIBLE_API_KEY" in roadflow("render", "ep01", exit_code=1).stderr
    assert len(server.calls) == 1
    assert files_with_the_key(tmp_path) == []

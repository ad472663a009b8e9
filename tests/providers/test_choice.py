import subprocess
import sys

import pytest

from roadflow.core.errors import InputError
from roadflow.core.settings import Keys
from tests.providers.rig import COMFY, GEMINI, OPENAI, chosen


def test_choosing_and_quoting_load_nothing_heavy():
    script = f"""
import sys, pathlib
from roadflow.providers.choice import image_model
from roadflow.providers.images import ImageRequest
from roadflow.core.settings import Keys, Settings
for name in {["sketch", GEMINI, OPENAI, COMFY]}:
    model = image_model(Settings(image=dict(model=name)), pathlib.Path(), Keys(dict()))
    assert model.quote(ImageRequest(model.name, model.options, "16:9", "")).ceiling_usd is not None
print(*[name for name in ("PIL", "openai", "google.genai", "httpx2") if name in sys.modules])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True, timeout=120).strip() == ""


def test_default_options_never_move_as_paid_pictures_are_stored_under_them():
    assert chosen(GEMINI).options == chosen(GEMINI, size="1k").options == {"size": "1K"}
    assert chosen(OPENAI).options == chosen(OPENAI, size="1K").options == {"size": "1536x864", "quality": "medium"}
    workflow = "1b3b9798069adc1614959d15e66d0892b858082bb179fdf171f9958bb0adcaed"
    assert chosen(COMFY).options == {"workflow": workflow, "size": "1280x720"}


def test_the_catalogue_changes_no_option():
    changed = chosen(GEMINI, models={GEMINI: {"sizes": ["2K", "1K"], "input_usd": 9}}, max_references=3)
    assert changed.options == chosen(GEMINI).options


@pytest.mark.parametrize(
    ("name", "cap"), [("sketch", None), (GEMINI, 14), (OPENAI, 16), (COMFY, 4), ("google:new", 14)]
)
def test_the_reference_cap_is_the_models_unless_lowered(name, cap):
    assert [chosen(name, max_references=each).max_references for each in (None, 2, 0)] == [cap, 2, 0]


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        (GEMINI, {"size": "8K"}),
        (GEMINI, {"size": "1920x1080"}),
        ("google:gemini-nano-banana-3", {"size": "WxH"}),
        (GEMINI, {"quality": "low"}),
        (GEMINI, {"max_references": 15}),
        (OPENAI, {"size": "1920x1080"}),
        (OPENAI, {"size": "512x512"}),
        (OPENAI, {"size": "auto"}),
        (OPENAI, {"quality": "hd"}),
        (OPENAI, {"max_references": 17}),
        (COMFY, {"size": "1000x1000"}),
        (COMFY, {"quality": "high"}),
        (COMFY, {"max_references": 5}),
        ("comfyui:missing.json", {}),
        ("comfyui:.", {}),
    ],
)
def test_impossible_settings_are_refused(name, settings):
    with pytest.raises(InputError, match=next(iter(settings), "cannot be read")):
        chosen(name, **settings)


@pytest.mark.parametrize(("name", "key"), [(GEMINI, "GEMINI_API_KEY"), (OPENAI, "OPENAI_API_KEY")])
def test_a_key_is_demanded_only_when_asked_for(name, key):
    model = chosen(name, keys=Keys({}))
    with pytest.raises(InputError, match=key):
        model.require_key()

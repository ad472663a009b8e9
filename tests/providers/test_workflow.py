import json

import pytest

from roadflow.core.errors import InputError
from roadflow.providers.workflow import EXAMPLE, Workflow
from tests.providers.rig import PICTURES, PROMPT, call_to, chosen

VALUES = {"prompt": "words", "seed": 1, "width": 64, "height": 64}


def node(kind, **inputs):
    return {"class_type": kind, "inputs": inputs}


def workflow(**changes):
    return {
        "a": node("LoadImage", image="{{reference_1}}"),
        "b": node("LoadImage", image="{{ reference_2 }}"),
        "clip": node("CLIPLoader"),
        "text": node(
            "TextEncodeQwenImageEditPlus",
            clip=["clip", 0],
            prompt="수채화. {{prompt}} End.",
            image1=["a", 0],
            image2=["b", 0],
        ),
        "sample": node("KSampler", positive=["text", 0], seed="{{seed}}"),
        "save": node("SaveImage", images=["sample", 0]),
    } | changes


def loaded(folder, document, encoding="utf-8"):
    text = document if isinstance(document, str) else json.dumps(document, ensure_ascii=False)
    (folder / "flow.json").write_text(text, encoding=encoding)
    return Workflow.load(folder, "flow.json")


@pytest.mark.parametrize("count", range(5))
def test_the_example_keeps_a_branch_for_each_reference(tmp_path, count):
    graph = Workflow.load(tmp_path, EXAMPLE).filled(VALUES, [f"{number}.png" for number in range(count)])
    kinds = [each["class_type"] for each in graph.values()]
    assert kinds.count("LoadImage") == kinds.count("VAEEncode") == count
    assert sum("latent" in each["inputs"] for each in graph.values()) == count
    assert "{{" not in json.dumps(graph)


def test_a_workflow_of_the_users_reaches_the_server(tmp_path, comfyui):
    loaded(tmp_path, workflow())
    call = call_to(comfyui, "comfyui:flow.json", PICTURES[:1], root=tmp_path)
    call.send()
    assert call.handed_prompt() == PROMPT
    inputs = {"clip": ["clip", 0], "prompt": f"수채화. {PROMPT} End.", "image1": ["a", 0]}
    assert comfyui.calls[0].graph["text"]["inputs"] == inputs


def test_a_batch_of_one_gives_way_and_a_marked_input_is_left_out(tmp_path):
    text = node("Custom", clip=["clip", 0], text="{{prompt}}", faces=["batch", 0]) | {"_meta": {"optional": ["faces"]}}
    flow = loaded(tmp_path, workflow(batch=node("ImageBatch", image1=["a", 0], image2=["b", 0]), text=text))
    faces = [flow.filled(VALUES, ["x"] * count)["text"]["inputs"].get("faces") for count in range(3)]
    assert faces == [None, ["a", 0], ["batch", 0]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_only_the_content_is_hashed(tmp_path, encoding):
    plain = loaded(tmp_path, workflow()).digest
    tidied = {id: each | {"_meta": {"title": "제목"}} for id, each in reversed(workflow().items())}
    assert loaded(tmp_path, {"prompt": tidied}, encoding).digest == plain
    assert loaded(tmp_path, workflow(clip=node("CLIPLoader", clip_name="other"))).digest != plain


def test_a_whole_number_hashes_alike_however_it_is_written(tmp_path):
    digests = [loaded(tmp_path, workflow(clip=node("CLIPLoader", cfg=cfg))).digest for cfg in (1, 1.0, 1.5)]
    assert digests[0] == digests[1] != digests[2]


def test_no_path_or_address_is_hashed(tmp_path):
    loaded(tmp_path, workflow())
    here = chosen("comfyui:flow.json", tmp_path)
    (tmp_path / "flow.json").rename(tmp_path / "내 작업.json")
    there = chosen("comfyui:내 작업.json", tmp_path, base_url="http://127.0.0.1:1")
    assert (here.name, here.options, here.max_references) == (there.name, there.options, 2)


@pytest.mark.parametrize(
    ("document", "words"),
    [
        ({"nodes": [], "links": []}, "editor's format"),
        ('{"seed": {{seed}}}', "not JSON"),
        ("", "not JSON"),
        (workflow(clip=node("CLIPLoader", cfg=float("nan"))), "NaN is not a number"),
        ([], "not a ComfyUI workflow"),
        (workflow(clip={"inputs": {}}), "lacks class_type"),
        (workflow(text=node("CLIPTextEncode", text="a cat")), "has no {{prompt}}"),
        (workflow(clip=node("CLIPLoader", name="{{modle}}")), "unknown placeholder, {{modle}}"),
        (workflow(clip=node("CLIPLoader", name="a {{seed}}")), "other text"),
        (workflow(clip=node("CLIPLoader", name="{{prompt}} {{prompt}}")), "two placeholders"),
        (workflow(b=node("LoadImage", image="{{reference_3}}")), "skips"),
        (workflow(c=node("LoadImage", image="{{reference_3}}")), "would ignore {{reference_3}}"),
        (workflow(save=node("SaveImage", images=["clip", 0])), "would ignore {{prompt}}"),
        (workflow(save=node("SaveImage", images=["gone", 0])), "node gone"),
        (workflow(second=node("SaveImage", images=["sample", 0])), "2 output nodes"),
        (workflow(sample=node("KSampler", positive=["text", 0], latent_image=["a", 0])), "with 0 references"),
    ],
)
def test_an_unusable_workflow_is_refused(tmp_path, document, words):
    with pytest.raises(InputError) as caught:
        loaded(tmp_path, document)
    assert words in caught.value.cause
    assert caught.value.fix

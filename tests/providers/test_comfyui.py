import pytest

from roadflow.core.pictures import Picture
from roadflow.providers.outcomes import FREE, CallError, HaltError
from tests.loopback.comfyui import invalid
from tests.loopback.server import Reply
from tests.providers.rig import COMFY, PICTURES, call_to


def failure_of(server, **settings):
    with pytest.raises(CallError) as caught:
        call_to(server, COMFY, PICTURES[:1], **settings).send()
    assert (len(server.calls), caught.value.bill) == (1, FREE)
    return caught.value


def test_a_job_is_polled_until_it_is_done_and_is_free(comfyui):
    comfyui.polls = 3
    assert call_to(comfyui, COMFY).send().bill == FREE
    assert sum(each.path.startswith("/history/") for each in comfyui.requests) == 4
    assert comfyui.calls[0].inputs("width", "height") == [1280, 720] * 2


def test_the_seed_follows_the_request_and_the_attempt(comfyui):
    for prompt, attempt in [("A", 1), ("A", 1), ("A", 2), ("B", 1)]:
        call_to(comfyui, COMFY, prompt=prompt, attempt=attempt).send()
    first, again, retake, other = (call.inputs("noise_seed")[0] for call in comfyui.calls)
    assert first == again
    assert len({first, retake, other}) == 3


def test_a_renamed_upload_is_loaded_by_its_new_name(comfyui):
    comfyui.uploads[f"roadflow-{Picture.of(PICTURES[0]).name}"] = b"half of an earlier upload"
    call_to(comfyui, COMFY, PICTURES[:1]).send()
    assert comfyui.calls[0].loaded[0].endswith(" (1).png")
    assert comfyui.calls[0].pictures == PICTURES[:1]


def test_a_missing_model_file_halts_and_is_named(comfyui):
    comfyui.script(invalid())
    error = failure_of(comfyui)
    assert type(error) is HaltError
    assert "flux-2-klein-4b.safetensors" in error.cause


@pytest.mark.parametrize(
    ("kind", "words"), [("execution_error", "out of memory"), ("execution_interrupted", "interrupted")]
)
def test_a_failed_job_ends_the_wait(comfyui, kind, words):
    comfyui.script(comfyui.failing(kind=kind))
    error = failure_of(comfyui)
    assert type(error) is CallError
    assert words in error.cause


def test_a_job_that_the_server_forgot_ends_the_wait(comfyui):
    comfyui.script(Reply.json({"prompt_id": "forgotten"}))
    assert "no longer has the job" in failure_of(comfyui).cause


def test_a_job_without_a_picture_fails(comfyui):
    comfyui.script(lambda call: comfyui.queued({"outputs": {}, "status": {"status_str": "success"}}))
    assert "no picture" in failure_of(comfyui).cause


def test_a_job_that_times_out_is_taken_off_the_queue(comfyui):
    comfyui.polls = 10**6
    assert "timed out" in failure_of(comfyui, timeout_s=0.5).cause
    assert comfyui.requests[-1].json == {"delete": list(comfyui.jobs)}


def test_waiting_in_a_queue_that_moves_is_not_a_timeout(comfyui, monkeypatch):
    comfyui.polls, answer = 7, comfyui.answer

    def behind_others(call):
        if call.path != "/queue":
            return answer(call)
        ours = [[1, id] for id in comfyui.jobs]
        return Reply.json({"queue_running": [[0, f"job {len(comfyui.requests)}"]], "queue_pending": ours})

    monkeypatch.setattr(comfyui, "answer", behind_others)
    assert call_to(comfyui, COMFY, timeout_s=0.3).send().bill == FREE


def test_a_dropped_download_is_fetched_again(comfyui, monkeypatch):
    drops, answer = [Reply(hang_up=True)], comfyui.answer
    monkeypatch.setattr(comfyui, "answer", lambda call: drops.pop() if call.path == "/view" and drops else answer(call))
    call_to(comfyui, COMFY).send()
    assert (len(comfyui.calls), drops) == (1, [])


def test_a_connection_lost_while_queueing_is_not_sent_again(comfyui):
    comfyui.script(Reply(hang_up=True))
    assert type(failure_of(comfyui)) is CallError

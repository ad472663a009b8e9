import pytest
from hypothesis import given
from hypothesis import strategies as st

from roadflow.providers.outcomes import FREE, Bill, BusyError, CallError, HaltError, RefusalError
from tests.loopback import openai_images as replies
from tests.providers.rig import OPENAI, PICTURES, call_to, chosen, request_for

NO_MONEY = ["insufficient_quota", "credit_balance_exhausted", "billing_hard_limit_reached"]
NO_MONEY += ["organization_spend_limit_exceeded", "project_spend_limit_exceeded"]


def failure_on(server, reply):
    server.script(reply)
    with pytest.raises(CallError) as caught:
        call_to(server, OPENAI, PICTURES).send()
    assert len(server.calls) == 1
    return caught.value


def test_references_make_an_edit_of_named_and_typed_files(openai):
    call_to(openai, OPENAI, PICTURES[:3], prompt="Go.").send()
    call_to(openai, OPENAI, prompt="Go.").send()
    edit, generation = openai.calls
    assert (edit.path, generation.path) == ("/v1/images/edits", "/v1/images/generations")
    assert [(part.file_name, part.content_type) for part in edit.files] == [
        ("reference-1.png", "image/png"),
        ("reference-2.jpg", "image/jpeg"),
        ("reference-3.webp", "image/webp"),
    ]
    fields = {"model": "gpt-image-2.6-flare", "prompt": "Go.", "size": "1536x864", "quality": "medium"}
    assert edit.fields == generation.fields == fields | {"output_format": "jpeg"}


@given(st.integers(1, 99), st.integers(1, 99), st.sampled_from(["1K", "2K", "4K", "1024x640", "2880x2880"]))
def test_every_ratio_gets_a_size_that_openai_takes(across, down, size):
    model = chosen(OPENAI, size=size)
    width, height = model.size(request_for(model, aspect_ratio=f"{across}:{down}"))
    assert width % 16 == height % 16 == 0
    assert max(width, height) <= min(3840, 3 * min(width, height))
    assert 655_360 <= width * height <= 8_294_400
    assert width / height == pytest.approx(min(3, max(1 / 3, across / down)), rel=0.03)


@pytest.mark.parametrize(
    ("size", "quality", "published_usd"),
    [
        ("1280x720", "xhigh", 0.050),
        ("1024x1024", "low", 0.0247),
        ("1024x1024", "medium", 0.0435),
        ("1024x1024", "high", 0.053),
        ("1024x1024", "max", 0.211),
    ],
)
def test_estimates_match_the_published_prices(size, quality, published_usd):
    model = chosen(OPENAI, size=size, quality=quality)
    request = request_for(model, prompt="", aspect_ratio="16:9" if size == "1280x720" else "1:1")
    assert model.quote(request).estimate_usd == pytest.approx(published_usd, abs=0.0006)


def test_auto_quality_reserves_for_the_dearest():
    auto, most = (chosen(OPENAI, quality=quality) for quality in ("auto", "max"))
    assert auto.quote(request_for(auto)).ceiling_usd == most.quote(request_for(most)).ceiling_usd


@pytest.mark.parametrize(
    ("usage", "bill"),
    [
        (replies.usage(17, 1), Bill((17 * 5 + 1400 * 8 + 1683 * 30) / 1e6, 1417, 1683)),
        ({"input_tokens": 100, "output_tokens": 1000}, Bill((100 * 8 + 1000 * 30) / 1e6, 100, 1000)),
        (None, Bill(None)),
    ],
)
def test_the_bill_comes_from_the_usage(openai, usage, bill):
    openai.script(replies.drawn(PICTURES[0], usage))
    assert call_to(openai, OPENAI, PICTURES[:1]).send().bill == bill


@pytest.mark.parametrize("data", [b"", b"not a picture"])
def test_a_broken_picture_is_still_paid_for(openai, data):
    error = failure_on(openai, replies.drawn(data, replies.usage()))
    assert (type(error), error.bill.output_tokens) == (CallError, 1683)


@pytest.mark.parametrize(("stage", "bill"), [("input", FREE), ("output", None), ("unknown", None)])
def test_moderation_is_a_refusal(openai, stage, bill):
    error = failure_on(openai, replies.refusal(stage))
    assert (type(error), error.bill) == (RefusalError, bill)
    assert f"{stage} stage, violence" in error.cause


@pytest.mark.parametrize(
    ("reply", "fix"),
    [(replies.no_credit(code), "add credit") for code in NO_MONEY]
    + [(replies.unverified(), "verify"), (replies.unknown_model(), "model"), (replies.bad_key(), "OPENAI_API_KEY")],
)
def test_errors_that_waiting_does_not_cure(openai, reply, fix):
    error = failure_on(openai, reply)
    assert (type(error), error.bill) == (HaltError, FREE)
    assert fix in error.fix


@pytest.mark.parametrize(
    ("reply", "wait_s"),
    [
        (replies.rate_limited(12), 12),
        (replies.rate_limited("1m30.5"), 90.5),
        (replies.rate_limited("250m"), 0.25),
        (replies.rate_limited(headers={"Retry-After": "7"}), 7),
        (replies.rate_limited(headers={"Retry-After": "7", "retry-after-ms": "1500"}), 1.5),
        (replies.rate_limited(headers={"Retry-After": "Mon, 01 Jan 2001 00:00:00 GMT"}), 0),
        (replies.rate_limited(headers={"Retry-After": "nan"}), 12),
        (replies.unavailable(), None),
    ],
)
def test_a_busy_service_says_how_long_to_wait(openai, reply, wait_s):
    error = failure_on(openai, reply)
    assert (type(error), error.wait_s) == (BusyError, wait_s)


def test_a_prompt_that_is_too_long_is_neither_cut_nor_sent(openai):
    with pytest.raises(CallError, match="32,001 characters"):
        call_to(openai, OPENAI, prompt="가" * 32_001).send()
    assert not openai.calls


def test_a_rejected_file_fails_only_its_own_call(openai):
    error = failure_on(openai, replies.error(400, "invalid_image_file", "Invalid image file.", "image"))
    assert (type(error), error.bill) == (CallError, FREE)


def test_more_references_than_a_minute_allows_are_not_waited_for(openai):
    error = failure_on(openai, replies.rate_limited(requested=6))
    assert (type(error), error.bill) == (CallError, FREE)
    assert "max_references" in error.fix

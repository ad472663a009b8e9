"""What a text call costs, and says, when the provider's reply is out of the ordinary."""

from dataclasses import replace

import pytest

from roadflow.providers.outcomes import CallError, HaltError
from tests.loopback import gemini_images as google
from tests.loopback.server import Reply
from tests.loopback.text import ROUTES, failure, says
from tests.store.text.test_asker import ask

FIRST_HOP = says('{"verdict": "lo', finish="CONTINUATION", input_tokens=100_000, continuationToken="dG9rZW4=")


def spent(project):
    return project.ledger.calls.spending()


def test_input_that_openai_writes_to_its_cache_costs_a_quarter_more(server, project_on):
    project = project_on("openai")
    server.script(says({"verdict": "x"}, input_tokens=200_000, cache_write_tokens=200_000))
    ask(project)
    assert spent(project).cost_usd == pytest.approx(0.25, abs=0.0001)


@pytest.mark.parametrize("route", ["google", "openai", "anthropic"])
@pytest.mark.parametrize("tokens", [-50_000_000, 10**12])
def test_an_impossible_bill_is_unknown_and_the_answer_is_kept(route, tokens, server, project_on):
    project = project_on(route)
    server.script(says({"verdict": "x"}, input_tokens=tokens))
    assert ask(project) == "x"
    assert (spent(project).known_usd, spent(project).unknown_calls) == (0, 1)


def test_a_free_key_on_a_paid_model_is_told_to_enable_billing(server, project_on):
    quota = {"violations": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel-FreeTier"}]}
    server.script(google.error(429, "RESOURCE_EXHAUSTED", "Quota exceeded for metric: requests, limit: 0", quota))
    with pytest.raises(HaltError, match="enable billing"):
        ask(project_on("google"))


def test_a_later_hop_that_fails_is_not_begun_again_and_the_first_is_billed(server, project_on):
    project = project_on("google")
    server.script(FIRST_HOP, google.unavailable())
    with pytest.raises(CallError, match="broke off"):
        ask(project)
    assert (len(server.calls), spent(project).cost_usd) == (2, pytest.approx(0.15, abs=0.0001))


@pytest.mark.slow
def test_each_hop_has_the_whole_timeout(server, project_on):
    hops = (FIRST_HOP, says('ng"}'))
    server.script(*(lambda call, hop=hop: replace(hop(call), delay_s=1.2) for hop in hops))
    assert ask(project_on("google", "[text]\ntimeout_s = 2")) == "long"


@pytest.mark.parametrize("route", ROUTES)
def test_a_reply_that_drips_ends_at_the_timeout(route, server, project_on):
    server.script(Reply(b" " * 600, headers={"Content-Type": "application/json"}, drip_s=0.1))
    with pytest.raises(CallError, match="timed out"):
        ask(project_on(route, "[text]\ntimeout_s = 0.4"))


@pytest.mark.parametrize(("form", "sent"), [("json_object", {"type": "json_object"}), ("text", None)])
def test_a_server_that_refuses_a_schema_is_told_of_the_setting(form, sent, server, project_on):
    refusal = failure(400, "invalid_request_error", "This response_format type is unavailable now")
    server.script(refusal, when=lambda call: "json_schema" in call.json.get("response_format", {}), times=None)
    with pytest.raises(HaltError, match=r"text\.response_format"):
        ask(project_on("compatible"))
    assert ask(project_on("compatible", f'[text]\nresponse_format = "{form}"')) == "우산"
    assert (len(server.calls), server.calls[1].json.get("response_format")) == (2, sent)

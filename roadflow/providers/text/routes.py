"""Each provider's pydantic-ai model, on a client that never retries. Only the chosen provider's SDK is imported."""

from typing import assert_never

import httpx2
from pydantic_ai.models import Model

from roadflow.providers.text.model import IMPORTING, Route, TextModel

# The SDK insists on a key, and would otherwise take OpenAI's from the environment.
_NO_KEY = "none"


def connect(model: TextModel, http: httpx2.AsyncClient) -> Model:
    key = model.require_key() or _NO_KEY
    with IMPORTING:
        match model.route:
            case Route.GOOGLE:
                return _google(model, key, http)
            case Route.OPENAI:
                return _openai(model, key, http)
            case Route.ANTHROPIC:
                return _anthropic(model, key, http)
            case Route.COMPATIBLE:
                return _compatible(model, key, http)
            case _:
                assert_never(model.route)


def _google(model: TextModel, key: str, http: httpx2.AsyncClient) -> Model:
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google import GoogleProvider

    from roadflow.providers.google_client import google_client

    client = google_client(key, model.settings.base_url, model.settings.timeout_s, http)
    return GoogleModel(model.id, provider=GoogleProvider(client=client))


def _openai(model: TextModel, key: str, http: httpx2.AsyncClient) -> Model:
    from openai import AsyncOpenAI
    from pydantic_ai.models.openai import OpenAIResponsesModel, OpenAIResponsesModelSettings
    from pydantic_ai.providers.openai import OpenAIProvider

    client = AsyncOpenAI(api_key=key, base_url=model.settings.base_url, max_retries=0, http_client=http)
    return OpenAIResponsesModel(
        model.id,
        provider=OpenAIProvider(openai_client=client),
        settings=OpenAIResponsesModelSettings(openai_store=False),
    )


def _compatible(model: TextModel, key: str, http: httpx2.AsyncClient) -> Model:
    from openai import AsyncOpenAI
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.openai import OpenAIProvider

    from roadflow.providers.text.compatible import CompatibleModel

    client = AsyncOpenAI(api_key=key, base_url=model.settings.base_url, max_retries=0, http_client=http)
    client.organization = client.project = None
    # Servers that do not know `max_completion_tokens` ignore it, and would then write without bound.
    profile = OpenAIModelProfile(supports_json_schema_output=True, openai_chat_supports_max_completion_tokens=False)
    return CompatibleModel(model.id, provider=OpenAIProvider(openai_client=client), profile=profile)


def _anthropic(model: TextModel, key: str, http: httpx2.AsyncClient) -> Model:
    from anthropic import AsyncAnthropic
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    client = AsyncAnthropic(api_key=key, base_url=model.settings.base_url, max_retries=0, http_client=http)
    return AnthropicModel(model.id, provider=AnthropicProvider(anthropic_client=client))

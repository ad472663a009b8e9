"""One request through pydantic-ai. Its types stop here.

An `Agent` would send its own retries past the meter, print a banner and look for updates. The direct interface
does none of these, and still rewrites the schema for each provider.
"""

import asyncio
import copy
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor

from pydantic_ai.direct import model_request, model_request_stream
from pydantic_ai.messages import BinaryContent, ModelRequest, ModelResponse, UserContent, UserPromptPart
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings

from roadflow.core.errors import RoadflowError
from roadflow.core.pictures import Picture
from roadflow.providers.outcomes import CallError
from roadflow.providers.pixels import fitted
from roadflow.providers.text.failures import failure, unfinished
from roadflow.providers.text.model import Route, TextModel
from roadflow.providers.text.request import TextReply, TextRequest
from roadflow.providers.text.routes import connect, http_client

# Within the strictest provider's limits, which are Anthropic's for a file and Google's for a request.
_MAX_FILE_BYTES = 3_700_000
_MAX_TOTAL_BYTES = 12_000_000


def exchange(model: TextModel, request: TextRequest) -> TextReply:
    response = _outcome(model, request)
    if isinstance(response, CallError):
        raise response
    usage = response.usage
    bill = model.bill(usage.input_tokens, usage.output_tokens, usage.cache_read_tokens)
    if response.finish_reason != "content_filter":
        model.require_read_whole(request, bill)
    if response.finish_reason != "stop":
        raise unfinished(model, request, response, bill)
    return TextReply(response.text or "", bill)


def _outcome(model: TextModel, request: TextRequest) -> ModelResponse | CallError:
    """The error is returned, so that the SDK's, which may quote the key, does not become its context."""
    message = ModelRequest([UserPromptPart(_content(request))], instructions=request.instructions)
    try:
        return _awaited(_response(model, request, message))
    except RoadflowError:
        raise
    except Exception as error:  # A server can answer anything, and the SDKs let their parsers' errors through.
        return failure(model, error)


def _awaited(call: Coroutine[None, None, ModelResponse]) -> ModelResponse:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:  # As in a notebook. A thread can run only one loop.
        with ThreadPoolExecutor(1) as other:
            return other.submit(asyncio.run, call).result()
    return asyncio.run(call)


async def _response(model: TextModel, request: TextRequest, message: ModelRequest) -> ModelResponse:
    output = OutputObjectDefinition(copy.deepcopy(request.schema), request.schema_name, strict=True)
    parameters = ModelRequestParameters(output_mode="native", output_object=output)
    settings = ModelSettings(max_tokens=request.max_output_tokens)
    async with http_client(model) as http:
        connected = connect(model, http)
        # The client's own timeout starts again with every piece of a stream.
        async with asyncio.timeout(model.settings.timeout_s):
            if model.route is not Route.ANTHROPIC:
                return await model_request(
                    connected, [message], model_settings=settings, model_request_parameters=parameters, instrument=False
                )
            # Anthropic wants long answers streamed, as an idle connection may be dropped.
            async with model_request_stream(
                connected, [message], model_settings=settings, model_request_parameters=parameters, instrument=False
            ) as stream:
                async for _ in stream:
                    pass
                return stream.get()


def _content(request: TextRequest) -> list[UserContent]:
    """One turn, even with feedback: Gemini rejects a replayed turn of its own that has lost its signature."""
    pictures = fitted(request.pictures, _MAX_FILE_BYTES, _MAX_TOTAL_BYTES)
    shown = [BinaryContent(data, media_type=Picture.of(data).mime_type) for data in pictures]
    return [request.material, *shown, *([request.feedback] if request.feedback else [])]

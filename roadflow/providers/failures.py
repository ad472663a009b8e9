"""What HTTP statuses and broken connections mean, whichever provider sent them.

These functions return the error, and the adapter raises it once it has left its `except` block. An SDK's exception
can quote the key, so it must not become the new error's context.
"""

import json
import math
import re
import ssl
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

import httpx2

from roadflow.core.settings import Keys
from roadflow.providers.outcomes import BusyError, CallError, HaltError

REWORD = "reword the shot or its entities in the plan, or try again with --retake"
MAY_BE_BILLED = "it may have been billed, so it was not sent again. Run the command again to retry"
CHECK_ADDRESS = "check base_url in roadflow.toml, and any proxy"

_LONGEST_QUOTE = 500
_WEB_PAGE = re.compile(r"<(!doctype|html|head|body|\?xml)\b", re.IGNORECASE)
_TITLE = re.compile(r"<title>([^<]+)", re.IGNORECASE)


def status_failure(
    provider: str, key_name: str | None, status: int, message: str, headers: Mapping[str, str] | None = None
) -> CallError:
    """The meaning of a status whose body says nothing more exact. `message` has been through `quoted`."""
    cause = f"{provider} answered {status}: {message}"
    match status:
        case 401 | 403:
            return HaltError(cause, f"check {key_name} and what it may use" if key_name else CHECK_ADDRESS)
        case 402:
            return HaltError(cause, f"add credit to the {provider} account")
        case 404 | 405 | 410:
            return HaltError(cause, "check the model's id and base_url in roadflow.toml: the model may be retired")
        case 413:
            fix = "set image.max_request_mb in roadflow.toml, such as 4, to send the references smaller"
            return CallError(f"the request is too large for {provider}, or for a proxy on the way", fix)
        case 429 | 500 | 503 | 529:
            return BusyError(cause, "try again later, or lower concurrency in roadflow.toml", retry_after_s(headers))
        case _ if status == 408 or status >= 500:
            # A gateway gave up on a model that may have gone on working.
            return CallError(cause, MAY_BE_BILLED, bill=None)
        case _ if status < 400:
            return HaltError(cause, CHECK_ADDRESS)
        case _:
            return CallError(cause, "correct what the message names, in the plan or in roadflow.toml")


def transport_failure(provider: str, raised: BaseException, keys: Keys, *, sent: bool = True) -> CallError:
    """The meaning of any exception that came in place of a reply, however an SDK has wrapped it."""
    error = raised
    while not isinstance(error, httpx2.TransportError | httpx2.InvalidURL | TimeoutError) and error.__cause__:
        error = error.__cause__
    detail = quoted(f"{type(error).__name__}: {error}", keys)
    match error:
        case httpx2.InvalidURL() | httpx2.UnsupportedProtocol():
            return HaltError(f"the address of {provider} cannot be used ({detail})", CHECK_ADDRESS)
        case _ if not sent or isinstance(error, httpx2.LocalProtocolError):
            fix = "check the proxy variables, such as HTTPS_PROXY and ALL_PROXY, and SSL_CERT_FILE"
            return HaltError(f"nothing could be sent to {provider} ({detail})", fix)
        case _ if any(isinstance(each, ssl.SSLCertVerificationError) for each in _chain(error)):
            fix = "if your network inspects traffic, set SSL_CERT_FILE to a PEM file with its certificate"
            return HaltError(f"the certificate of {provider} is not trusted ({detail})", fix)
        case httpx2.ConnectError() | httpx2.ConnectTimeout() | httpx2.PoolTimeout() | httpx2.ProxyError():
            return BusyError(f"{provider} cannot be reached ({detail})", f"go online, or {CHECK_ADDRESS}")
        case httpx2.TimeoutException() | TimeoutError():
            return CallError(f"{provider} timed out", f"{MAY_BE_BILLED}, or raise timeout_s", bill=None)
        case httpx2.TransportError():
            return CallError(f"the connection to {provider} was lost ({detail})", MAY_BE_BILLED, bill=None)
        case _:
            return CallError(f"the reply of {provider} cannot be read ({detail})", MAY_BE_BILLED, bill=None)


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__


def retry_after_s(headers: Mapping[str, str] | None) -> float | None:
    given = {name.lower(): value for name, value in (headers or {}).items()}
    if (milliseconds := as_wait(given.get("retry-after-ms"))) is not None:
        return milliseconds / 1000
    if (seconds := as_wait(given.get("retry-after"))) is not None:
        return seconds
    try:
        return max(0.0, (parsedate_to_datetime(given["retry-after"]) - datetime.now(UTC)).total_seconds())
    except (KeyError, TypeError, ValueError):
        return None


def as_wait(text: str | None) -> float | None:
    try:
        number = float(text or "")
    except ValueError:
        return None
    return number if 0 <= number < math.inf else None


def error_fields(body: object) -> Mapping[str, Any]:
    """The error in a reply's body. SDKs hand it over as text or as JSON, with its envelope or without."""
    if isinstance(body, str | bytes):
        try:
            body = json.loads(body)
        except ValueError:
            body = body.decode(errors="replace") if isinstance(body, bytes) else body
    if isinstance(body, list) and body:
        body = body[0]
    if isinstance(body, dict):
        body = body.get("error") or body
    return body if isinstance(body, dict) else {"message": body}


def records(value: object) -> list[Mapping[str, Any]]:
    """The objects in what should be a list of them."""
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def quoted(text: object, keys: Keys) -> str:
    """A provider's words as one short line. Keys are taken out first, as the cut could leave half of one."""
    line = " ".join(keys.redact(str(text or "no message")).split())
    if _WEB_PAGE.match(line):
        line = f"a web page titled {title[1].strip()}" if (title := _TITLE.search(line)) else "a web page"
    line = "".join(filter(str.isprintable, line[: 2 * _LONGEST_QUOTE]))
    return line if len(line) <= _LONGEST_QUOTE else f"{line[:_LONGEST_QUOTE]}…"

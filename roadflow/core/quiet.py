"""Keeps libraries' warnings from users. They mean nothing to a crew, and an SDK's may quote a key from a reply."""

import logging
import warnings

_MODULES = r"(google\.genai|openai|anthropic|pydantic|pydantic_ai|PIL|roadflow\.providers)\b"
_LOGGERS = ("google_genai", "openai", "anthropic", "PIL")
_NOWHERE = logging.NullHandler()


def quiet_libraries() -> None:
    """What matters in them comes back as an error of roadflow's own. A program's own log handlers still get theirs."""
    warnings.filterwarnings("ignore", module=_MODULES)
    for name in _LOGGERS:
        logging.getLogger(name).addHandler(_NOWHERE)

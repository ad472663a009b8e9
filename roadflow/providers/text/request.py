"""One request to a text model and its reply, in terms that no provider owns."""

import json
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from roadflow.core.hashing import digest, sha256
from roadflow.providers.outcomes import Bill, CallError

# Roles and the marks between parts, which providers count as input.
_FRAMING_TOKENS = 512
_LIKELY_PICTURE_TOKENS = 1500
_MOST_PICTURE_TOKENS = 10_000
# Prose averages four bytes a token in English and in Korean. No tokenizer in use comes near this.
_MOST_BYTES_A_TOKEN = 7
_RUN = re.compile(r"(\s)\s+|(.)\2{2,}")


@dataclass(frozen=True)
class TextRequest:
    model: str
    instructions: str
    material: str
    schema_name: str
    schema: dict[str, Any]
    max_output_tokens: int
    pictures: tuple[bytes, ...] = field(default=(), repr=False)
    feedback: str = ""

    @cached_property
    def digest(self) -> str:
        """Paid answers are stored under this hash. The output bound is left out: it changes no whole answer."""
        return digest(
            {
                "model": self.model,
                "instructions": self.instructions,
                "material": self.material,
                "schema": self.schema,
                "pictures": [sha256(picture) for picture in self.pictures],
                "feedback": self.feedback,
            }
        )

    @property
    def least_input_tokens(self) -> int:
        """Padding and rules of one repeated character shrink to almost nothing, so they are not counted."""
        return len(_RUN.sub(" ", self._words).encode()) // _MOST_BYTES_A_TOKEN

    @property
    def likely_input_tokens(self) -> int:
        return len(self._words.encode()) // 4 + len(self.pictures) * _LIKELY_PICTURE_TOKENS

    @property
    def most_input_tokens(self) -> int:
        """A token is never less than a byte."""
        size = len(self._words.encode()) + len(json.dumps(self.schema))
        return size + _FRAMING_TOKENS + len(self.pictures) * _MOST_PICTURE_TOKENS

    @property
    def _words(self) -> str:
        return self.instructions + self.material + self.feedback


@dataclass(frozen=True, slots=True)
class TextReply:
    """A whole answer, which has not yet been checked."""

    text: str
    bill: Bill


class CutOffError(CallError):
    """The answer ran into the bound on output tokens. Even if it parses, it is not whole."""

    code = "text.cut_off"


class TooLongError(CallError):
    """The material does not fit the model, or the server read only part of it."""

    code = "text.too_long"


class UnusableAnswerError(CallError):
    """Every try gave an answer that broke the schema or failed the question's check."""

    code = "text.unusable"

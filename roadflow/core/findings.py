"""What a gate, a warning or a stale picture reports."""

from collections.abc import Mapping
from dataclasses import InitVar, dataclass, field
from typing import ClassVar

PLAN, SETTINGS = "plan", "settings"
Values = Mapping[str, "str | int | Message"]


@dataclass(frozen=True, slots=True)
class Mend:
    """The field in which a finding is put right."""

    subject: str
    """A shot's label, an entity's or a plate's id, `plan` or `settings`."""
    field: str
    item: str | None = None
    """Within a list, the entry's id, or its number from 1."""


@dataclass(frozen=True, slots=True)
class Message:
    """Something to tell a person, as data. `roadflow/stills/explanations.toml` has the words for each code."""

    code: str
    ids: Mapping[str, str] = field(default_factory=dict)
    """The entities, looks, plates and shots concerned, which are said by name."""
    values: Values = field(default_factory=dict)
    mend: Mend | None = None
    cause: "Message | None" = None


@dataclass(frozen=True)
class Finding:
    """One thing that is wrong, and what can be done about it.

    Its English is sent to directors in paid requests, and so never changes. People are told its `message`,
    which is no field: the fields are what is compared, hashed and recorded.
    """

    problem: str
    fix: str
    required: str = ""
    found: str = ""
    message: InitVar[Message | None] = None
    _message: ClassVar[Message | None] = None

    def __post_init__(self, message: Message | None) -> None:
        object.__setattr__(self, "_message", message)

    def __str__(self) -> str:
        return f"{self.problem}. Fix: {self.fix}."

    def as_message(self) -> Message:
        return self._message or Message("verbatim", values={"problem": self.problem, "fix": self.fix})


class Notice(str):
    """An English sentence, as the command line prints it and the ledger stores it. The app words its `message`."""

    message: Message
    details: tuple[Message, ...] = ()
    """A line each, under the message."""


def notice(english: str, code: str, **values: str | int | Message) -> Notice:
    made = Notice(english)
    made.message = Message(code, values=values)
    return made

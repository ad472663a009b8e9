"""What the audit reports."""

from dataclasses import dataclass
from enum import StrEnum


class Rule(StrEnum):
    SUBSTRING = "prose_substring"
    PREFIX = "prose_prefix"
    REGEX = "prose_regex"
    EQUALITY = "prose_equality"
    WORD_SET = "prose_word_set"
    WORD_LIST = "word_list"
    CLOSED_LIST = "closed_list"
    UNREADABLE = "unreadable"

    @property
    def fix(self) -> str:
        match self:
            case Rule.UNREADABLE:
                return "correct the file, so that it can be audited"
            case Rule.CLOSED_LIST:
                return "say what is meant instead of listing words, or mark the list as non-exhaustive"
            case _:
                return "record that meaning in a field of the plan, and read the field"


class Severity(StrEnum):
    """From most to least severe. Only the first fails the audit."""

    BLOCKING = "blocking"
    SUSPECT = "suspect"
    OLD_PACK = "old_pack"
    DECLARED = "declared"


@dataclass(frozen=True, slots=True, order=True)
class Residue:
    """One place where meaning is read from prose."""

    file: str
    line: int
    rule: Rule
    detail: str
    severity: Severity = Severity.BLOCKING
    reason: str = ""
    """Why it does not block."""

"""What a gate or a warning reports."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Finding:
    """One thing that is wrong, and what a person can do about it."""

    problem: str
    fix: str
    required: str = ""
    found: str = ""

    def __str__(self) -> str:
        return f"{self.problem}. Fix: {self.fix}."

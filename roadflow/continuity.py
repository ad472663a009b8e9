"""The public path of the continuity rules."""

from roadflow.plan.continuity import ContinuityWarning, continuity_warnings

__all__ = ["ContinuityWarning", "continuity_warnings"]

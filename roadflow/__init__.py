"""roadflow turns a screenplay into storyboard stills in which people, clothes, props and rooms stay the same.

These names, the records that `Film` returns, the commands, and the asset and check names are its public interface.
Every other module may change.
"""

from typing import TYPE_CHECKING

from roadflow.core.errors import InputError, RefContractError, RefRoleError, RoadflowError
from roadflow.rules.references.payload import LabeledRefPayload, Reference
from roadflow.rules.references.roles import RefRole

if TYPE_CHECKING:
    from roadflow.api.film import Film

__all__ = [
    "Film",
    "InputError",
    "LabeledRefPayload",
    "RefContractError",
    "RefRole",
    "RefRoleError",
    "Reference",
    "RoadflowError",
]


def __getattr__(name: str) -> object:
    """`Film` brings in the whole library, which `roadflow parse` and the lower layers must not wait for."""
    if name != "Film":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from roadflow.api.film import Film

    return Film

"""A still's ordered references, as whole records."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from types import MappingProxyType
from typing import Any, overload

from roadflow.core.errors import RefRoleError
from roadflow.core.pictures import Picture
from roadflow.rules.references.roles import RefRole

_ROLES = tuple(RefRole)
_FIX = "give each reference a role from RefRole, a subject, and metadata that is a mapping"


@dataclass(frozen=True, slots=True)
class Reference:
    role: RefRole
    subject: str
    label: str = ""
    """For people and for the picture's caption. No rule reads it."""
    metadata: Mapping[str, Any] = field(default_factory=dict)
    picture: Picture | None = None
    """`None` until the picture exists."""
    required: bool = True
    owner: str | None = None
    """Whose chosen take the picture is. `None` for a picture that the plan itself brings."""
    stands_for: frozenset[str] = frozenset()
    """The ids that a prompt may take from this picture."""

    def __post_init__(self) -> None:
        if not self.role:
            raise RefRoleError(f"the reference to {self.subject!r} has no role", _FIX)
        if self.role not in _ROLES:
            raise RefRoleError(f"{self.role!r} is not a role", _FIX)
        if not self.subject or not isinstance(self.subject, str):
            raise RefRoleError(f"a {self.role} reference has no subject", _FIX)
        if not isinstance(self.metadata, Mapping):
            raise RefRoleError(f"the metadata of {self.subject} is a {type(self.metadata).__name__}", _FIX)
        object.__setattr__(self, "role", RefRole(self.role))
        object.__setattr__(self, "metadata", MappingProxyType(dict(self.metadata)))


@dataclass(frozen=True, init=False)
class LabeledRefPayload(Sequence[Reference]):
    """Frozen, so that a picture can never fall out of step with its role or label. Numbers count from 1."""

    references: tuple[Reference, ...]

    def __init__(self, references: list[Reference] | list[Mapping[str, Any]]) -> None:
        if not isinstance(references, list):
            raise RefRoleError(f"the references are a {type(references).__name__}, not a list", "pass a list")
        object.__setattr__(self, "references", tuple(_whole(record) for record in references))

    def numbered(self) -> Iterator[tuple[int, Reference]]:
        return enumerate(self.references, start=1)

    def __iter__(self) -> Iterator[Reference]:
        return iter(self.references)

    def __len__(self) -> int:
        return len(self.references)

    @overload
    def __getitem__(self, index: int) -> Reference: ...

    @overload
    def __getitem__(self, index: slice) -> Sequence[Reference]: ...

    def __getitem__(self, index: int | slice) -> Reference | Sequence[Reference]:
        return self.references[index]


def _whole(record: object) -> Reference:
    if isinstance(record, Reference):
        return record
    if not isinstance(record, Mapping):
        raise RefRoleError(f"a reference is a {type(record).__name__}, not a record", _FIX)
    if unknown := record.keys() - {each.name for each in fields(Reference)}:
        raise RefRoleError(f"a reference has no field {sorted(map(str, unknown))[0]!r}", _FIX)
    values: dict[str, Any] = {"role": None, "subject": None, **record}
    return Reference(**values)

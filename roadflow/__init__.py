"""roadflow turns a screenplay into storyboard stills in which people, clothes, props and rooms stay the same.

These names, the commands, and the asset and check names are its public interface. Every other module may change.
"""

from roadflow.core.errors import RefContractError, RefRoleError, RoadflowError
from roadflow.rules.references.payload import LabeledRefPayload, Reference
from roadflow.rules.references.roles import RefRole

__all__ = ["LabeledRefPayload", "RefContractError", "RefRole", "RefRoleError", "Reference", "RoadflowError"]

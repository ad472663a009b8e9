"""The class paths in a `dagster.yaml` that the first release wrote.

Every command writes that file afresh. Dagster's own tools may read it before any command has run.
"""

import sys
from importlib import import_module
from types import ModuleType

# By old module: the module under `roadflow.orchestration`, and what its classes' names have gained in front.
_MOVED = {
    "storage": ("internals.sqlite", "Sqlite"),
    "postgres": ("internals.postgres", "Postgres"),
    "live_log": ("internals.live_log", ""),
    "launcher": ("cluster.celery_launcher", ""),
}


class _MovedModule(ModuleType):
    def __getattr__(self, name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        module, prefix = _MOVED[self.__name__.rpartition(".")[2]]
        return getattr(import_module(f"roadflow.orchestration.{module}"), prefix + name)


sys.modules.update({f"{__name__}.{old}": _MovedModule(f"{__name__}.{old}") for old in _MOVED})

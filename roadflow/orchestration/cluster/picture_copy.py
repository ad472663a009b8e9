"""Copies a project's pictures to another store."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from roadflow.core.errors import InputError, StorageError
from roadflow.core.hashing import sha256
from roadflow.core.pictures import Picture
from roadflow.orchestration.cluster.setups import is_marked, mark_blob_store
from roadflow.store.pictures import BlobStore

_THREADS = 8
Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class CopiedPictures:
    sound: frozenset[str]
    damaged: tuple[str, ...]
    """They were corrupt in the source, and the target has no sound copy."""


def require_free_blob_store(source: BlobStore, target: BlobStore, project_id: str) -> None:
    if not is_marked(target, project_id) and target.stamps().keys() - source.stamps().keys():
        raise InputError(f"{target.place('')} holds another project's pictures", fix="name an empty folder")


def copy_pictures(source: BlobStore, target: BlobStore, project_id: str, progress: Progress) -> CopiedPictures:
    """Each is read back and hashed. One that is there already, and sound, is not sent again."""
    mark_blob_store(target, project_id)
    names, sound = sorted(source.stamps()), set()
    with ThreadPoolExecutor(_THREADS) as pool:
        results = pool.map(lambda name: _copy(source, target, name), names)
        for done, (name, is_sound) in enumerate(zip(names, results, strict=True), 1):
            if is_sound:
                sound.add(name)
            progress(done, len(names))
    return CopiedPictures(frozenset(sound), tuple(name for name in names if name not in sound))


def _copy(source: BlobStore, target: BlobStore, name: str) -> bool:
    expected = Picture.named(name).sha256
    if sha256(target.read(name) or b"") == expected:
        return True
    data = source.read(name) or b""
    target.write(name, data)
    if target.read(name) != data:
        raise StorageError(f"{target.place(name)} did not arrive whole", fix="run the move again")
    return sha256(data) == expected

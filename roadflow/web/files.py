"""The only files that are served: the front end, its font, and the project's pictures."""

from functools import cache
from pathlib import Path

from fastapi import APIRouter, HTTPException
from fastapi.responses import FileResponse, Response

from roadflow.api.boards import FRONTEND
from roadflow.core.fonts import font_path
from roadflow.core.pictures import Picture
from roadflow.web.context import TheFilm

router = APIRouter()
# Windows takes a file's type from its registry, where that of a script is often wrong.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_FOR_GOOD = {"Cache-Control": "private, max-age=31536000, immutable"}


@router.get("/")
async def page() -> Response:
    return FileResponse(FRONTEND / "app.html", media_type="text/html")


@router.get("/frontend/{name:path}")
async def frontend_file(name: str) -> Response:
    if (path := _frontend_files().get(name)) is None:
        raise HTTPException(404)
    return Response(path.read_bytes(), media_type=_TYPES[path.suffix])


@router.get("/font.otf")
async def font() -> Response:
    return FileResponse(font_path(), media_type="font/otf", headers=_FOR_GOOD)


@router.get("/pictures/{name}")
def picture(film: TheFilm, name: str) -> Response:
    return Response(film.picture(name), media_type=Picture.named(name).mime_type, headers=_FOR_GOOD)


@router.get("/episodes/{episode}/thumbnails/{name}")
async def thumbnail(film: TheFilm, episode: str, name: str) -> Response:
    if (path := film.thumbnail(episode, name)) is None:
        raise HTTPException(404)
    return Response(path.read_bytes(), media_type="image/jpeg", headers=_FOR_GOOD)


@cache
def _frontend_files() -> dict[str, Path]:
    return {path.relative_to(FRONTEND).as_posix(): path for path in FRONTEND.rglob("*") if path.suffix in _TYPES}

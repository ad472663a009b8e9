"""Routes for what Cast and sets offers beside the fields: suggested merges and removals, and the film's look."""

from typing import Annotated

from fastapi import APIRouter, Body, Form, UploadFile

from roadflow.api.edits import Edited
from roadflow.api.entities import Suggestion
from roadflow.api.styles import Styles
from roadflow.web.context import TheFilm, TheJobs, TheUploads

router = APIRouter(tags=["edit"])
Key = Annotated[str, Body(embed=True)]


@router.get("/suggestions")
def get_suggestions(film: TheFilm) -> list[Suggestion]:
    return film.suggestions()


@router.post("/suggestions/accept")
def accept_suggestion(film: TheFilm, jobs: TheJobs, key: Key) -> Edited:
    return jobs.followed_up(film.accept_suggestion(key))


@router.post("/suggestions/dismiss")
def dismiss_suggestion(film: TheFilm, key: Key) -> Suggestion:
    return film.dismiss_suggestion(key)


@router.get("/styles")
def get_styles(film: TheFilm) -> Styles:
    return film.styles()


@router.post("/styles/set")
def set_style(
    film: TheFilm,
    jobs: TheJobs,
    uploads: TheUploads,
    text: Annotated[str | None, Form()] = None,
    picture: UploadFile | None = None,
    without_picture: Annotated[bool, Form()] = False,
) -> Edited:
    image = uploads.saved(picture) if picture else "" if without_picture else None
    return jobs.followed_up(film.set_style(text=text, image=image))

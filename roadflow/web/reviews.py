"""Routes that choose and approve takes, dismiss findings, and keep comments."""

from typing import Annotated

from fastapi import APIRouter, Body, Form, UploadFile

from roadflow.api.comments import Comment, CommentsImported
from roadflow.api.reviews import TakeReview
from roadflow.api.takes import Approved, TakeChosen
from roadflow.web.context import TheFilm, TheJobs, TheUploads

router = APIRouter(tags=["review"])
Text = Annotated[str, Body()]
Number = Annotated[int, Body()]
Switch = Annotated[bool, Body()]


@router.post("/takes/choose")
def choose_take(film: TheFilm, jobs: TheJobs, still: Text, take: Number) -> TakeChosen:
    return jobs.followed_up(film.choose(still, take))


@router.post("/takes/approve")
def approve(
    film: TheFilm, jobs: TheJobs, target: Text, take: Annotated[int | None, Body()] = None, undo: Switch = False
) -> Approved:
    return jobs.followed_up(film.approve(target, take=take, undo=undo))


@router.post("/takes/use")
def use_picture(
    film: TheFilm, jobs: TheJobs, uploads: TheUploads, still: Annotated[str, Form()], picture: UploadFile
) -> TakeChosen:
    return jobs.followed_up(film.use(still, uploads.saved(picture)))


@router.post("/findings/dismiss")
def dismiss_finding(film: TheFilm, still: Text, key: Text, undo: Switch = False) -> TakeReview:
    return film.dismiss_finding(still, key, undo=undo)


@router.post("/comments/add")
def add_comment(
    film: TheFilm,
    still: Text,
    text: Text,
    author: Annotated[str | None, Body()] = None,
    take: Annotated[int | None, Body()] = None,
    pin: Annotated[tuple[float, float] | None, Body()] = None,
) -> Comment:
    return film.comment(still, text, author=author, take=take, pin=pin)


@router.post("/comments/resolve")
def resolve_comment(film: TheFilm, id: Number, undo: Switch = False) -> Comment:
    return film.resolve_comment(id, undo=undo)


@router.post("/comments/import")
def import_comments(film: TheFilm, uploads: TheUploads, file: UploadFile) -> CommentsImported:
    return film.import_comments(uploads.saved(file))

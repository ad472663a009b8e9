"""Routes that read an episode, and the stream that says when to read it again."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.sse import EventSourceResponse

from roadflow.api.boards import BoardUpdate, CardDetail
from roadflow.api.film import Film
from roadflow.api.jobs import JobStatus
from roadflow.core.errors import RoadflowError
from roadflow.web.context import TheFilm, TheJobs

router = APIRouter(tags=["board"])
_LOOK_EVERY_S = 0.15


@dataclass(frozen=True)
class Pulse:
    mark: str
    """It changes whenever the project does, whoever changed it."""
    jobs: list[JobStatus]


@router.get("/board")
def get_board(film: TheFilm, episode: str, since: str | None = None) -> BoardUpdate:
    return film.board(episode, since=since)


@router.get("/card")
def get_card(film: TheFilm, episode: str, card: str) -> CardDetail:
    return film.card_detail(episode, card)


@router.get("/events", response_class=EventSourceResponse)
async def events(request: Request, film: TheFilm, jobs: TheJobs) -> AsyncIterator[Pulse]:
    last = None
    while not request.app.state.ending.is_set():
        if (pulse := Pulse(await run_in_threadpool(_mark, film), jobs.statuses())) != last:
            yield (last := pulse)
        await asyncio.sleep(_LOOK_EVERY_S)


def _mark(film: Film) -> str:
    """A project that has become unreadable has changed too, and the page then learns why."""
    try:
        return film.mark()
    except RoadflowError as error:
        return error.code

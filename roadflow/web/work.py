"""Routes that price, start and stop planning and drawing."""

from typing import Annotated

from fastapi import APIRouter, Body

from roadflow.api.jobs import JobStatus, WorkWanted
from roadflow.api.quotes import Price
from roadflow.api.render_outcome import RenderQuote
from roadflow.web.context import TheFilm, TheJobs

router = APIRouter(tags=["work"])
JobId = Annotated[str, Body(embed=True, max_length=64)]


@router.post("/quote")
def quote(film: TheFilm, work: WorkWanted) -> RenderQuote:
    return work.quote(film)


@router.post("/jobs/start")
def start_job(jobs: TheJobs, id: JobId, work: WorkWanted, accepted: Price | None = None) -> JobStatus:
    """`accepted` is the price that the user clicked on. Without it, only what is free is done."""
    return jobs.start(id, work, accepted)


@router.post("/jobs/agree")
def agree_to_job(jobs: TheJobs, id: JobId, price: Price) -> JobStatus:
    return jobs.agree(id, price)


@router.post("/jobs/stop")
def stop_job(jobs: TheJobs, id: JobId) -> JobStatus:
    return jobs.stop(id)

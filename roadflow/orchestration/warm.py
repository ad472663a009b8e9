"""Imported by the fork server, so that every worker starts with the graph built."""

from roadflow.orchestration import worker  # noqa: F401
from roadflow.orchestration.runs import job_named

job_named("render_still")
job_named("render_reference")

"""`roadflow ground`."""

from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from roadflow.cli.output import Invocation, json_option, print_json, require_amount, say, warn
from roadflow.core.counts import counted, listed

if TYPE_CHECKING:
    from roadflow.project import Project
    from roadflow.reports.grounding.bible import LocationBible
    from roadflow.reports.grounding.dossier import Dossier
    from roadflow.reports.grounding.report import GroundingReport
    from roadflow.reports.grounding.server import ReportServer

# What a step has done: as JSON, and as lines for a person.
Outcome = tuple[dict[str, Any], list[str]]


@click.command("ground")
@click.argument("location")
@click.option("--episode", required=True, metavar="EP", help="The episode whose sources and plan are read.")
@click.option(
    "--generate", is_flag=True, help="Have the text model write a bible and look at each plate. This is paid."
)
@click.option("--estimate-only", is_flag=True, help="Print what --generate would cost, and stop.")
@click.option("--apply", is_flag=True, help="Store the cues of the new or the latest bible on the location.")
@click.option(
    "--out", type=click.Path(path_type=Path), metavar="DIR", help="The report's folder. By default, a dated one."
)
@click.option("--max-cost", type=float, metavar="USD", help="Stop before this command could spend more.")
@click.option("--serve", is_flag=True, help="Show the report on 127.0.0.1 until Ctrl-C.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="For --serve. By default, a free one."
)
@json_option
@click.pass_obj
def command(
    invocation: Invocation,
    location: str,
    episode: str,
    generate: bool,
    estimate_only: bool,
    apply: bool,
    out: Path | None,
    max_cost: float | None,
    serve: bool,
    port: int,
    as_json: bool,
) -> None:
    """Check a location's plates against the script and the planning document.

    LOCATION is an id or a name. Without --generate no model is called, and without --apply the plan is not changed.
    """
    from roadflow.reports.grounding.dossier import compile_dossier
    from roadflow.reports.grounding.folders import latest_bible
    from roadflow.reports.grounding.report import write_report
    from roadflow.reports.grounding.server import ReportServer

    require_amount(max_cost)
    project = invocation.project()
    dossier = compile_dossier(project, episode, location)
    if estimate_only:
        return _tell([_estimated(project, dossier, generate=generate)], as_json=as_json)
    server = click.get_current_context().with_resource(ReportServer(port)) if serve else None
    if apply and not generate:
        path, bible = latest_bible(project, dossier, out)
        folder = path.parent
        _tell([({"folder": str(folder)}, [f"Bible: {path}"]), _applied(project, dossier, bible)], as_json=as_json)
    else:
        report = write_report(project, dossier, project.meter(project.new_order(max_cost)) if generate else None, out)
        folder, outcomes = report.folder, [_reported(dossier, report)]
        if apply and report.bible:
            outcomes.append(_applied(project, dossier, report.bible))
        _tell(outcomes, as_json=as_json)
        _stop_on_errors(report)
    return _serve(server, folder, as_json=as_json) if server else None


def _tell(outcomes: list[Outcome], *, as_json: bool) -> None:
    if as_json:
        print_json({key: value for document, _ in outcomes for key, value in document.items()})
    else:
        say("\n".join(line for _, lines in outcomes for line in lines))


def _estimated(project: "Project", dossier: "Dossier", *, generate: bool) -> Outcome:
    from roadflow.plan.revision import DRAFT_DIRECTOR
    from roadflow.providers.costs import dollars
    from roadflow.reports.grounding.questions import GroundingQuote, estimate

    if project.settings.text.model == DRAFT_DIRECTOR and not generate:
        line = "The report would cost $0.00: it calls no model. To price --generate, set text.model."
        return asdict(GroundingQuote(DRAFT_DIRECTOR, 0, 0.0, 0.0)), [line]
    found = estimate(project, dossier)
    calls = f"{counted(found.text_calls, 'call')} to {found.model}"
    cost = "its price is unknown" if found.cost_usd is None else f"about {dollars(found.cost_usd)}"
    ceiling = "" if found.ceiling_usd is None else f", and at most {dollars(found.ceiling_usd)} if none is retried"
    return asdict(found), [f"--generate would make {calls}. Cost: {cost}{ceiling}. Nothing was sent."]


def _reported(dossier: "Dossier", report: "GroundingReport") -> Outcome:
    from roadflow.providers.costs import dollars
    from roadflow.reports.grounding.labels import english

    location, scenes = dossier.location, counted(len(dossier.scenes), "scene")
    lines = [f"{location.id} {location.name}: {scenes}, {counted(len(dossier.evidence), 'piece')} of evidence."]
    if dossier.bundle.missing:
        lines.append(f"Missing inputs: {', '.join(dossier.bundle.missing)}.")
    lines.append(english("by_bible" if report.bible else "by_vocabulary"))
    if failed := report.meta["failed_citations"]:
        lines.append(f"{counted(failed, 'claim')} moved to the bible's unknowns: the citation could not be confirmed.")
    for each in report.plates:
        lines.append(f"  {each.plate.id}: {counted(len(each.candidates), 'candidate')} to judge")
        for severity in ("likely_mismatch", "suspicious"):
            if cues := [" ".join(found.cue.split()) for found in each.candidates if found.severity == severity]:
                lines.append(f"    {severity}: {listed(cues, between='; ')}")
    if report.spending.text_calls:
        lines.append(f"Made {counted(report.spending.text_calls, 'call')}. Cost: {dollars(report.spending.cost_usd)}.")
    return {**report.meta, "folder": str(report.folder), "page": str(report.page)}, [*lines, f"Report: {report.page}"]


def _applied(project: "Project", dossier: "Dossier", bible: "LocationBible") -> Outcome:
    from roadflow.reports.board.page import write_board
    from roadflow.reports.grounding.bible_to_plan import apply_bible
    from roadflow.stills.snapshot import EpisodeSnapshot

    applied, location = apply_bible(project, dossier, bible), dossier.location.id
    for episode in applied.episodes:
        if (project.out / episode / "index.html").is_file():
            write_board(EpisodeSnapshot.of(project, episode))
    groups = {
        f"{location} now requires": applied.required_cues,
        f"{location} now forbids": applied.forbidden_cues,
        "Left out, as both required and forbidden": applied.passed_over,
    }
    lines = [f"{lead}: {'; '.join(cues)}." for lead, cues in groups.items() if cues]
    if not applied.changed:
        lines.append(f"The bible has no cue that {location} lacks. Nothing changed.")
    else:
        lines.append(f"Now stale: {', '.join(applied.stale)}." if applied.stale else "No still has become stale.")
    return {"applied": asdict(applied)}, lines


def _stop_on_errors(report: "GroundingReport") -> None:
    for error in dict.fromkeys(map(str, report.errors)):
        warn(f"Error: {error}")
    if report.errors:
        click.get_current_context().exit(max(error.exit_code for error in report.errors))


def _serve(server: "ReportServer", folder: Path, *, as_json: bool) -> None:
    from roadflow.reports.grounding.server import HOST

    with suppress(KeyboardInterrupt):
        (warn if as_json else say)(f"Serving at http://{HOST}:{server.server_port}/ until Ctrl-C.")
        server.show(folder)

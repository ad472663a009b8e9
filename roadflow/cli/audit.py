"""`roadflow audit`."""

from pathlib import Path

import click

from roadflow.api.inspection import DECLARED, Residue, Severity, audit
from roadflow.cli.output import Invocation, json_option, print_json, say

_HEADINGS = {
    Severity.BLOCKING: "Blocking",
    Severity.SUSPECT: "Suspect (does not block)",
    Severity.OLD_PACK: "In packs that are not in use (does not block)",
    Severity.DECLARED: "Declared exceptions",
}


@click.command("audit")
@click.argument("path", required=False, type=click.Path(path_type=Path, readable=False))
@click.option("--report", is_flag=True, help="Print the whole inventory by severity, and do not fail.")
@json_option
@click.pass_obj
def command(invocation: Invocation, path: Path | None, report: bool, as_json: bool) -> None:
    """Find meaning that is read from prose, in roadflow itself or under PATH."""
    audited = audit(invocation.folder, path)
    shown = list(Severity) if report else [Severity.BLOCKING, Severity.OLD_PACK]
    groups = {severity: audited.by_severity[severity] for severity in shown}
    if as_json:
        print_json(_document(groups))
    else:
        _print(groups, with_exceptions=report and path is None)
    if audited.findings and not report:
        raise click.exceptions.Exit(1)


def _document(groups: dict[Severity, list[Residue]]) -> dict[str, object]:
    def row(residue: Residue) -> dict[str, object]:
        return {"file": residue.file, "line": residue.line, "rule": residue.rule, "detail": residue.detail}

    others = [each for severity, group in groups.items() if severity is not Severity.BLOCKING for each in group]
    return {
        "findings": [row(each) for each in groups[Severity.BLOCKING]],
        "notes": [row(each) | {"severity": each.severity, "reason": each.reason} for each in others],
    }


def _print(groups: dict[Severity, list[Residue]], *, with_exceptions: bool) -> None:
    for severity, group in groups.items():
        if group:
            say(f"{_HEADINGS[severity]}: {len(group)}")
            for residue in group:
                say(f"  {residue.file}:{residue.line}: {residue.rule}: {residue.detail}")
    if with_exceptions:
        say("Why the exceptions are allowed:")
        for declared in DECLARED:
            say(f"  {', '.join(declared.places)}: {declared.reason}")
    for fix in dict.fromkeys(residue.rule.fix for residue in groups[Severity.BLOCKING]):
        say(f"Fix: {fix}.")
    if not groups[Severity.BLOCKING]:
        say("No blocking findings.")

"""`roadflow audit`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from roadflow.cli.output import Invocation, json_option, print_json, say
from roadflow.rules.audit.residue import Residue, Severity

if TYPE_CHECKING:
    from roadflow.rules.prompts.pack import Pack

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
    from roadflow.rules.audit.inventory import audit_installed, audit_other_packs, audit_path, blocking

    if path is None:
        pack = _active_pack(invocation.folder)
        inventory = audit_installed(pack) + audit_other_packs(pack)
    else:
        inventory = audit_path(path)
    shown = list(Severity) if report else [Severity.BLOCKING, Severity.OLD_PACK]
    groups = {severity: [each for each in inventory if each.severity is severity] for severity in shown}
    if as_json:
        print_json(_document(groups))
    else:
        _print(groups, with_exceptions=report and path is None)
    if blocking(inventory) and not report:
        raise click.exceptions.Exit(1)


def _active_pack(folder: Path) -> "Pack":
    from roadflow.core.errors import InputError
    from roadflow.core.settings import SETTINGS_FILE, load_settings
    from roadflow.rules.prompts.pack import load_pack, pack_versions

    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder", fix="give -C a film project, or leave it out")
    if not (folder / SETTINGS_FILE).is_file():
        return load_pack(pack_versions()[-1])
    prompts = load_settings(folder).prompts
    return load_pack(prompts.pack, folder / prompts.overrides if prompts.overrides else None)


def _document(groups: dict[Severity, list[Residue]]) -> dict[str, object]:
    def row(residue: Residue) -> dict[str, object]:
        return {"file": residue.file, "line": residue.line, "rule": residue.rule, "detail": residue.detail}

    others = [each for severity, group in groups.items() if severity is not Severity.BLOCKING for each in group]
    return {
        "findings": [row(each) for each in groups[Severity.BLOCKING]],
        "notes": [row(each) | {"severity": each.severity, "reason": each.reason} for each in others],
    }


def _print(groups: dict[Severity, list[Residue]], *, with_exceptions: bool) -> None:
    from roadflow.rules.audit.exceptions import DECLARED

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

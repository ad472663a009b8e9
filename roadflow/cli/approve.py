"""`roadflow approve`."""

import click

from roadflow.cli.effects import telling_effects
from roadflow.cli.output import Invocation, say
from roadflow.core.errors import InputError
from roadflow.stills.choices import approvable, approve, lift_approval
from roadflow.stills.snapshot import EpisodeSnapshot, full_target


@click.command("approve")
@click.argument("target")
@click.option("--take", type=int, metavar="N", help="Approve this take, and not the one on the board.")
@click.option("--undo", is_flag=True, help="Lift the approval.")
@click.pass_obj
def command(invocation: Invocation, target: str, take: int | None, undo: bool) -> None:
    """Hold a still, sheet or plate as it is, or all the stills of a scene. It is then never redrawn unasked."""
    project = invocation.project()
    wanted = full_target(project, target)
    snapshot = EpisodeSnapshot.of(project, wanted.episode)
    resolved_pictures = snapshot.targeted(wanted)
    if wanted.subject is None and wanted.shot is None:
        if take is not None:
            raise InputError("--take is for one still", fix=f"name it, as in {wanted.episode}.S8_Shot4")
        resolved_pictures = [resolved for resolved in resolved_pictures if resolved.shown] or resolved_pictures
    if undo:
        pairs = [
            (resolved, resolved.chosen) for resolved in resolved_pictures if resolved.chosen and resolved.is_approved
        ]
    else:
        pairs = [(resolved, approvable(snapshot, resolved, take)) for resolved in resolved_pictures]
    with telling_effects(project, None if wanted.subject else wanted.episode):
        for resolved, each in pairs:
            if undo:
                lift_approval(snapshot, each)
            else:
                approve(snapshot, resolved, each)
        what = f"take {pairs[0][1].number} of {pairs[0][0].name}" if len(pairs) == 1 else f"{len(pairs)} stills"
        say(f"Lifted the approval of {what}." if undo else f"Approved {what}.")

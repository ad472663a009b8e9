"""The stills as an OpenTimelineIO timeline, with their pictures in a folder beside it."""

import re
from pathlib import Path
from typing import Any

import opentimelineio as otio

from roadflow.core.files import write_bytes
from roadflow.reports.board.labels import label
from roadflow.reports.exports.destination import replacing
from roadflow.reports.exports.handoff import ExportFrame, Handoff
from roadflow.reports.exports.timing import duration_s
from roadflow.stills.resolved import State

# Editors write 23.976 for 24000/1001, and so on.
_NTSC = {round(rate / 1.001, digits): rate / 1.001 for rate in (24, 30, 60) for digits in (2, 3)}


def media_folder(path: Path) -> Path:
    """Its name needs no escaping in a URL, so that readers that unescape one and readers that do not both find it."""
    return path.with_name(re.sub(r"[^\w.-]+", "-", path.stem) + "_media")


def write_otio(handoff: Handoff, path: Path, *, fps: float = 24) -> None:
    rate = _NTSC.get(fps, fps)
    timeline = otio.schema.Timeline(handoff.title, global_start_time=otio.opentime.RationalTime(0, rate))
    track = otio.schema.Track(label("storyboard", handoff.language), kind=otio.schema.TrackKind.Video)
    timeline.tracks.append(track)
    scene = None
    for frame in handoff.frames:
        clip = _clip(handoff, frame, media_folder(path), rate)
        if frame.shot.scene != scene:
            scene = frame.shot.scene
            clip.markers.append(_marker(f"S{scene} {handoff.heading(frame.shot)}", "BLUE", "", rate))
        track.append(clip)
    with replacing(path) as file:
        file.write(otio.core.serialize_json_to_string(timeline).encode("utf-8"))


def _clip(handoff: Handoff, frame: ExportFrame, folder: Path, rate: float) -> Any:
    span = _span(max(1, round(duration_s(frame.shot) * rate)), rate)
    clip = otio.schema.Clip(frame.shot.label, _reference(handoff, frame, folder, span), span)
    clip.metadata["roadflow"] = {
        "still": frame.resolved.name,
        "uid": frame.shot.uid,
        "state": frame.state.value,
        "gap": frame.is_gap,
        "take": frame.take.number if frame.take else None,
        "heading": handoff.heading(frame.shot),
        "framing": frame.shot.framing.value,
        "text": handoff.action(frame),
        "dialogue": [{"speaker": speaker, "text": words} for speaker, words in handoff.speeches(frame.shot)],
        "draft": frame.is_sketch or handoff.is_draft(frame),
    }
    if frame.state is not State.CURRENT:
        marks = [label("no_picture", handoff.language)] * frame.is_gap + [label(frame.state, handoff.language)]
        clip.markers.append(_marker(" · ".join(marks), "RED" if frame.is_gap else "YELLOW", frame.reason or "", rate))
    return clip


def _reference(handoff: Handoff, frame: ExportFrame, folder: Path, span: Any) -> Any:
    """The hash in a picture's name keeps an earlier timeline right when a new one is written to the same place."""
    if (data := handoff.picture(frame)) is None or frame.take is None:
        return otio.schema.MissingReference(frame.resolved.name, span)
    picture = frame.take.picture
    file = folder / f"{frame.shot.label}-{picture.sha256[:8]}.{picture.extension}"
    write_bytes(file, data)
    return otio.schema.ExternalReference(f"{folder.name}/{file.name}", span)


def _span(frames: int, rate: float) -> Any:
    return otio.opentime.TimeRange(otio.opentime.RationalTime(0, rate), otio.opentime.RationalTime(frames, rate))


def _marker(title: str, colour: str, comment: str, rate: float) -> Any:
    return otio.schema.Marker(title, _span(0, rate), colour, comment=comment)

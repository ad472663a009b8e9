"""The stills as an OpenTimelineIO timeline, with their pictures in a folder beside it.

The JSON is written here, as the format's own library has no wheel for some of the Pythons that roadflow runs on.
"""

import re
from pathlib import Path

from roadflow.core.files import write_bytes, write_json
from roadflow.reports.board.labels import label
from roadflow.reports.exports.handoff import ExportFrame, Handoff
from roadflow.reports.exports.timing import duration_s
from roadflow.stills.resolved import State

OtioObject = dict[str, object]

# Editors write 23.976 for 24000/1001, and so on.
_NTSC = {round(rate / 1.001, digits): rate / 1.001 for rate in (24, 30, 60) for digits in (2, 3)}


def media_folder(path: Path) -> Path:
    """Its name needs no escaping in a URL, so that readers that unescape one and readers that do not both find it."""
    return path.with_name(re.sub(r"[^\w.-]+", "-", path.stem) + "_media")


def write_otio(handoff: Handoff, path: Path, *, fps: float = 24) -> None:
    rate = _NTSC.get(fps, fps)
    clips, scene = [], None
    for frame in handoff.frames:
        clips.append(_clip(handoff, frame, media_folder(path), rate, opens_scene=frame.shot.scene != scene))
        scene = frame.shot.scene
    track = _item("Track.1", label("storyboard", handoff.language), children=clips, kind="Video")
    stack = _item("Stack.1", "tracks", children=[track])
    write_json(path, _named("Timeline.1", handoff.title, global_start_time=_time(0, rate), tracks=stack))


def _clip(handoff: Handoff, frame: ExportFrame, folder: Path, rate: float, *, opens_scene: bool) -> OtioObject:
    span = _span(max(1, round(duration_s(frame.shot) * rate)), rate)
    # A picture that proves damaged makes its frame a gap, so it is read before the frame is described.
    reference = _reference(handoff, frame, folder) | {"available_range": span, "available_image_bounds": None}
    markers = [] if frame.state is State.CURRENT else [_state_marker(handoff, frame, rate)]
    if opens_scene:
        markers.append(_marker(f"S{frame.shot.scene} {handoff.heading(frame.shot)}", "BLUE", "", rate))
    return _item(
        "Clip.2",
        frame.shot.label,
        metadata={"roadflow": _description(handoff, frame)},
        source_range=span,
        markers=markers,
        media_references={"DEFAULT_MEDIA": reference},
        active_media_reference_key="DEFAULT_MEDIA",
    )


def _description(handoff: Handoff, frame: ExportFrame) -> dict[str, object]:
    return {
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


def _reference(handoff: Handoff, frame: ExportFrame, folder: Path) -> OtioObject:
    """The hash in a picture's name keeps an earlier timeline right when a new one is written to the same place."""
    if (data := handoff.picture(frame)) is None or frame.take is None:
        return _named("MissingReference.1", frame.resolved.name)
    picture = frame.take.picture
    file = folder / f"{frame.shot.label}-{picture.sha256[:8]}.{picture.extension}"
    write_bytes(file, data)
    return _named("ExternalReference.1", "", target_url=f"{folder.name}/{file.name}")


def _state_marker(handoff: Handoff, frame: ExportFrame, rate: float) -> OtioObject:
    marks = [label("no_picture", handoff.language)] * frame.is_gap + [label(frame.state, handoff.language)]
    return _marker(" · ".join(marks), "RED" if frame.is_gap else "YELLOW", frame.reason or "", rate)


def _marker(title: str, colour: str, comment: str, rate: float) -> OtioObject:
    return _named("Marker.2", title, color=colour, marked_range=_span(0, rate), comment=comment)


def _item(schema: str, name: str, **fields: object) -> OtioObject:
    return _named(schema, name, source_range=None, effects=[], markers=[], enabled=True, color=None) | fields


def _named(schema: str, name: str, **fields: object) -> OtioObject:
    return {"OTIO_SCHEMA": schema, "metadata": {}, "name": name} | fields


def _span(frames: int, rate: float) -> OtioObject:
    return {"OTIO_SCHEMA": "TimeRange.1", "duration": _time(frames, rate), "start_time": _time(0, rate)}


def _time(frames: int, rate: float) -> OtioObject:
    return {"OTIO_SCHEMA": "RationalTime.1", "rate": float(rate), "value": float(frames)}

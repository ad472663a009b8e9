"""What every export is made from: the targeted stills, each with its picture or the reason why it has none."""

import io
import json
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from markupsafe import escape
from PIL import Image

from roadflow.core.errors import InputError
from roadflow.plan.model import Shot
from roadflow.plan.revision import DRAFT_DIRECTOR
from roadflow.plan.targets import Target
from roadflow.project import Project
from roadflow.reports.board.captions import name_of, readable_text
from roadflow.reports.board.labels import label, language_of
from roadflow.rules.records import Take
from roadflow.stills.resolved import ResolvedPicture, State
from roadflow.stills.snapshot import EpisodeSnapshot
from roadflow.store.pictures import DamagedPictureError

# Pillow decodes outside the interpreter's lock. Each thread holds one full-sized picture.
THREADS = min(4, os.cpu_count() or 1)


@dataclass(eq=False)
class ExportFrame:
    resolved: ResolvedPicture
    shot: Shot
    state: State
    reason: str | None
    take: Take | None
    """`None` is a gap. A blocked or failed still is one even if it once had a picture."""

    @property
    def is_gap(self) -> bool:
        return self.take is None

    @property
    def is_sketch(self) -> bool:
        receipt = self.take.record.receipt if self.take else None
        return receipt is not None and receipt.model == "sketch"


@dataclass(frozen=True, slots=True)
class Reduced:
    jpeg: bytes
    width: int
    height: int


class Handoff:
    def __init__(self, project: Project, target: Target) -> None:
        self.project, self.target = project, target
        self.snapshot = EpisodeSnapshot.of(project, target.episode)
        self.plan = self.snapshot.plan
        self.language = language_of(project.settings, self.plan)
        self.frames = [self._frame(shot) for shot in target.shots(self.plan, self._scene_order)]

    def require_stills(self) -> None:
        if not self.frames:
            raise InputError(f"{self.target.text} has no shots", fix=f"run `roadflow plan {self.target.text}`")

    @property
    def gaps(self) -> list[ExportFrame]:
        return [frame for frame in self.frames if frame.is_gap]

    @property
    def stale(self) -> list[ExportFrame]:
        return [frame for frame in self.frames if frame.state is State.STALE]

    @property
    def unplanned_scenes(self) -> list[str]:
        """The targeted scenes of the script that have no shot, and so no frame."""
        scenes = self.target.scenes(self._scene_order) if self.target.shot is None else []
        return [scene for scene in scenes if scene not in self.plan.shots_by_scene]

    @property
    def title(self) -> str:
        screenplay = self.snapshot.screenplay
        return " · ".join(filter(None, (screenplay.title if screenplay else None, self.target.text)))

    @property
    def aspect_ratio(self) -> float:
        width, height = map(float, self.project.settings.image.aspect_ratio.split(":"))
        return width / height

    def heading(self, shot: Shot) -> str:
        entry = self.plan.scene_by_key.get(shot.scene)
        return (entry and entry.heading) or self._script_headings.get(shot.scene) or name_of(self.plan, shot.location)

    def action(self, frame: ExportFrame) -> str:
        """The text that the picture was drawn from, which for a chosen variation is not the main one."""
        index = frame.take.variation if frame.take and frame.take.variation < len(frame.shot.prompts) else 0
        return readable_text(self.plan, frame.shot, frame.shot.prompts[index])

    def speeches(self, shot: Shot) -> list[tuple[str, str]]:
        return [(name_of(self.plan, speech.speaker), speech.text) for speech in shot.dialogue]

    def camera(self, shot: Shot) -> str:
        angle, lens = shot.angle and label(shot.angle, self.language), shot.lens_mm and f"{shot.lens_mm:g} mm"
        return " · ".join(str(part) for part in (label(shot.framing, self.language), angle, lens) if part)

    def is_draft(self, frame: ExportFrame) -> bool:
        return self.snapshot.revision.provenance.directed_by.get(frame.shot.scene) == DRAFT_DIRECTOR

    def marks(self, frame: ExportFrame) -> list[str]:
        """What a reader must know before trusting a frame."""
        marks = {
            frame.state: frame.state is not State.CURRENT,
            "approved": frame.take is not None and frame.take.approved,
            "draft_sketch" if frame.is_sketch else "draft": frame.is_sketch or self.is_draft(frame),
        }
        return [label(mark, self.language) for mark, applies in marks.items() if applies]

    def picture(self, frame: ExportFrame) -> bytes | None:
        """A picture that turns out to be damaged makes its frame a gap."""
        try:
            return self.project.pictures.get(frame.take.picture) if frame.take else None
        except DamagedPictureError as error:
            self._lose(frame, error.cause)
            return None

    def reduced(self, width: int, height: int, quality: int) -> list[Reduced | None]:
        """Each frame's picture as a JPEG within these pixels."""
        with ThreadPoolExecutor(THREADS) as pool:
            return list(pool.map(lambda frame: self._reduce(frame, (width, height), quality), self.frames))

    def without_paths(self, words: str) -> str:
        """Reasons may name files, and what leaves this machine should not tell how it is laid out."""
        for folder in self._private_folders:
            words = words.replace(folder, "")
        return self.project.keys.redact(words)

    @cached_property
    def _private_folders(self) -> list[str]:
        """Each as it is spelled in plain text, in JSON and in HTML."""
        places = (self.project.pictures.blobs.place(""), self.project.root, Path(__file__).parents[3], Path.home())
        folders = [stem + slash for place in places if (stem := str(place).rstrip("/\\")) for slash in "/\\"]
        return [
            spelling
            for each in folders
            for spelling in (json.dumps(each, ensure_ascii=False)[1:-1], escape(each), each)
        ]

    @cached_property
    def _script_headings(self) -> dict[str, str]:
        screenplay = self.snapshot.screenplay
        return {scene.key: scene.heading for scene in screenplay.scenes} if screenplay else {}

    @cached_property
    def _scene_order(self) -> list[str]:
        follows_script = self.plan.shots_by_scene.keys() <= self._script_headings.keys()
        return list(self._script_headings if follows_script else self.plan.shots_by_scene)

    def _frame(self, shot: Shot) -> ExportFrame:
        resolved = self.snapshot.resolver.still(shot)
        reason = self.snapshot.reason(resolved)
        # A still whose variation alone failed has a sound picture.
        has_picture = resolved.state in (State.CURRENT, State.STALE) or (
            resolved.state is State.FAILED and resolved.picture
        )
        take = resolved.shown if has_picture else None
        state = State.MISSING if take is None and resolved.state is State.STALE else resolved.state
        frame = ExportFrame(resolved, shot, state, reason and self.without_paths(reason), take)
        if take is not None and (fault := self.snapshot.resolver.inventory.fault(take.picture)):
            self._lose(frame, fault)
        return frame

    def _lose(self, frame: ExportFrame, cause: str) -> None:
        frame.take, frame.state = None, State.FAILED
        frame.reason = f"{frame.shot.label} has lost its picture: {self.without_paths(cause)}"

    def _reduce(self, frame: ExportFrame, size: tuple[int, int], quality: int) -> Reduced | None:
        if (data := self.picture(frame)) is None:
            return None
        saved = io.BytesIO()
        try:
            with Image.open(io.BytesIO(data)) as image:
                image.thumbnail(size, Image.Resampling.BILINEAR, reducing_gap=1.0)
                image.convert("RGB").save(saved, "JPEG", quality=quality)
                return Reduced(saved.getvalue(), *image.size)
        except (OSError, SyntaxError):
            self._lose(frame, "its file cannot be decoded")
            return None

"""The dated summary that each run and each `render` leaves."""

from datetime import UTC, datetime
from pathlib import Path

from roadflow.core.files import write_json


def write_summary(folder: Path, run_id: str, summary: dict[str, object]) -> Path:
    now = datetime.now(UTC)
    path = folder / "runs" / f"{now:%Y-%m-%dT%H%M%SZ}-{run_id[:8]}.json"
    write_json(path, {"id": run_id, "ended_at": now.isoformat(timespec="seconds"), **summary})
    return path

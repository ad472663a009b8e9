"""Runs the real review on 30 sketched stills, half of them with a planted fault, and counts what it finds.

Every request is written at once under FOLDER/requests, as NAME.md with its pictures, and waits for NAME.json. Those in
stills/, sheets/ and references/ should go to three separate readers, who see nothing else. Run again, it uses the
answers that are there.
"""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path

from roadflow import Film
from roadflow.core.hashing import digest, sha256
from tests.loopback.text import MODELS, TextServer
from tests.review_trial.films import CAUGHT_BY, planted_film
from tests.trial.session import LONGEST_WAIT_S, AnswerFiles

_FOLDERS = {"SeenPicture": "stills", "SeenSheet": "sheets", "Matches": "references"}


class PictureAnswerFiles(AnswerFiles):
    def key_of(self, call):
        return digest([call.instructions, call.material, call.feedback, [sha256(each) for each in call.pictures]])[:8]

    def path_of(self, call):
        folder = self.folder / _FOLDERS[call.schema_name]
        folder.mkdir(exist_ok=True)
        return folder / f"{self.key_of(call)}.json"

    def message_of(self, call, path):
        names = [f"{path.stem}-{number}.png" for number in range(1, len(call.pictures) + 1)]
        for name, data in zip(names, call.pictures, strict=True):
            path.with_name(name).write_bytes(data)
        return f"{call.material}\n\nAttached, in this order: {', '.join(names)}"


def measure(respond, seed=1, count=None):
    """The plan and the faults stay in a temporary folder, away from whoever answers."""
    with TextServer(respond, key=None) as server, tempfile.TemporaryDirectory() as folder:
        review = f'model = "{MODELS["openai"]}"\nbase_url = "{server.base_url("openai")}"'
        tables = f"[review]\n{review}\nconcurrency = 80\ntimeout_s = {LONGEST_WAIT_S}"
        film, faults = planted_film(Path(folder), seed, tables, count)
        reviewed = Film.open(film.root).review("ep01")
    found = {each.still.partition(".")[2]: each.review.findings for each in reviewed.pictures if each.review}
    codes = {label: {each.code for each in found.get(label, ())} for label in faults}
    planted = Counter(filter(None, faults.values()))
    caught = Counter(fault for label, fault in faults.items() if fault and codes[label] & CAUGHT_BY[fault])
    right = [label for label, fault in faults.items() if not fault]
    others = found.keys() - faults
    return {
        "calls": len(server.calls),
        "unanswered": [*reviewed.failures, *([str(reviewed.error)] if reviewed.error else [])],
        "caught": {fault: f"{caught[fault]} of {total}" for fault, total in sorted(planted.items())},
        "faulty_stills_flagged": f"{sum(bool(codes[label]) for label in faults if faults[label])} of {planted.total()}",
        "right_stills_flagged": f"{sum(bool(codes[label]) for label in right)} of {len(right)}",
        "sheets_and_plates_flagged": f"{sum(bool(found[id_]) for id_ in others)} of {len(others)}",
        "findings": {
            f"{label} ({faults.get(label) or 'right'})": [each.text for each in found.get(label, ())]
            for label in {**found, **faults}
            if found.get(label) or faults.get(label)
        },
    }


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.review_trial", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    report = json.dumps(measure(PictureAnswerFiles(arguments.folder / "requests", "en"), arguments.seed), indent=1)
    (arguments.folder / "report.json").write_text(report + "\n", encoding="utf-8")
    print(report)


if __name__ == "__main__":
    main()

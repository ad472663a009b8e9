"""Plans the trial's scripts, with every question to the text model written to FOLDER/requests as NAME.md.

It waits for NAME.json beside each. Then it reports how many answers were accepted at once, and writes the final picture
requests to FOLDER/pictures-LANGUAGE.md, for someone to read cold. Run again, it asks only what has changed.
"""

import argparse
import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from roadflow.core.errors import RoadflowError
from tests.loopback.text import TextServer
from tests.trial.session import RECORDED, SCRIPTS, AnswerFiles, pictures, planned, tally


def run(folder, language):
    """The report, and the answers by their keys."""
    files = AnswerFiles(folder / "requests", language)
    with TextServer(files) as server:
        root = Path(tempfile.mkdtemp(prefix=f"film-{language}-", dir=folder))
        try:
            drawn = pictures(planned(root, language, server))
        except RoadflowError as error:
            return tally(server.calls) | {"project": str(root), "error": str(error)}, None
    requests = [each.spec for each in drawn if not (each.spec.shot and each.spec.shot.card)]
    text = "\n\n".join(f"## Request {number}\n\n{spec.prompts[0]}" for number, spec in enumerate(requests, 1))
    (folder / f"pictures-{language}.md").write_text(text + "\n", encoding="utf-8")
    return tally(server.calls) | {
        "project": str(root),
        "blocked": [each.name for each in drawn if each.failed_gates],
        "requests": " ".join(f"{number}={spec.subject}" for number, spec in enumerate(requests, 1)),
    }, files.answers


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.trial", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--language", action="append", choices=list(SCRIPTS), help="By default, all at once.")
    parser.add_argument("--record", action="store_true", help="Keep the answers for tests/trial/test_replay.py.")
    arguments = parser.parse_args()
    languages = arguments.language or list(SCRIPTS)
    with ThreadPoolExecutor() as pool:
        results = dict(zip(languages, pool.map(lambda each: run(arguments.folder, each), languages), strict=True))
    for language, (_, answers) in results.items():
        if arguments.record and answers:
            RECORDED.mkdir(exist_ok=True)
            text = json.dumps(dict(sorted(answers.items())), ensure_ascii=False, indent=1)
            (RECORDED / f"{language}.json").write_text(text + "\n", encoding="utf-8")
    report = json.dumps({language: each for language, (each, _) in results.items()}, ensure_ascii=False, indent=1)
    (arguments.folder / "report.json").write_text(report + "\n", encoding="utf-8")
    print(report)


if __name__ == "__main__":
    main()

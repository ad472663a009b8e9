"""Records the fixtures of this folder: `python -m tests.released.record [text|project|surface]...`.

Run it only at the released commit, b9804ad, with this folder copied in. At a later commit it would record the very
change that the tests are there to catch.
"""

import getpass
import hashlib
import io
import json
import os
import re
import socket
import sqlite3
import sys
import zipfile
import zlib
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import dagster as dg

from roadflow import RefRole
from tests.loopback.painting import painting
from tests.loopback.text import KEY
from tests.loopback.text_director import direct
from tests.released import surface
from tests.released.conversations import CONVERSATIONS, hashes, step_of, topic_of
from tests.released.projects import ARCHIVE, FOLDER, HERE, KITCHEN, PIER, folder_at

FINDING = {"shot": 2, "mistake": "physical", "problem": "She pours with both hands full.", "fix": "Free one hand."}
PLAIN_ANSWERS = {"rewrite": {"text": "C01 holds her arm by the sink."}, "plate look": {"objects": ["sink"]}}
TABLES = ("drafts", "plans", "takes", "calls", "text_answers", "image_answers")
SHOWN = ("still", "state", "image", "prompt", "lineage", "references", "actual_attached_refs")


def save(name, value):
    (HERE / name).write_text(json.dumps(value, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


def answer_to(call, conversation, earlier):
    step = step_of(call)
    if step == "location bible":
        return {name: [] for name in call.schema["properties"]}
    answer = {"sum": 5} if step == "probe" else PLAIN_ANSWERS.get(step) or direct(call)
    if not any(topic.startswith(step) for topic in earlier):
        match conversation, step:
            case "repair_after_review", "review":
                answer["findings"] = [FINDING]
            case "repair_after_gate", "text":
                answer["texts"][1]["prompt"] = "A face."
            case "feedback", "staging":
                answer["staged"][0]["angle"] = "sideways"
            case "feedback", "text":
                del answer["texts"][1]
    return answer


def conversation(root, name):
    (route, act), answers = CONVERSATIONS[name], {}

    def respond(call):
        return answers.setdefault(topic_of(call), answer_to(call, name, list(answers)))

    with folder_at(root, respond, route) as folder:
        act(folder.create())
    texts = {topic: json.dumps(answer, ensure_ascii=False) for topic, answer in sorted(answers.items())}
    return hashes(folder) | {"answers": texts}


def record_text(scratch):
    save("text_requests.json", {name: conversation(scratch / name, name) for name in CONVERSATIONS})


def record_project(scratch):
    root = scratch / "film"
    with folder_at(root, direct) as folder:
        folder.images.paint = lambda seed, size: painting(os.urandom(16), (32, 18), "JPEG")  # For a small archive.
        folder.create().run("add", folder.write("script.txt", KITCHEN + PIER), "--episode", "ep01")
        folder.run("render", "ep01", "--yes")
        folder.run("render", "ep01.S1_Shot2", "--retake", "--yes")
        folder.run("approve", "ep01.S1_Shot1")
        (scratch / "own.png").write_bytes(painting(b"own"))
        folder.run("use", "ep01.S2_Shot2", scratch / "own.png")
        folder.run("canary", "pin", "ep01.S1_Shot1")
        folder.run("plan", "ep01", "--export", root / "ep01.yaml")
        folder.run("plan", "ep01", "--export", root / "ep01.xlsx")
        stills = {each["still"]: still(folder, each["still"]) for each in folder.json("status", "ep01")["stills"]}
        rows = {f"roadflow_{name}": folder.rows(f"select count(*) from roadflow_{name}")[0][0] for name in TABLES}
    with dg.DagsterInstance.from_config(str(root / ".roadflow" / "dagster")) as instance:
        runs = {run.run_id: len(instance.all_logs(run.run_id)) for run in instance.get_runs()}
        made = {
            key.to_user_string(): sorted(instance.get_materialized_partitions(key)) for key in instance.all_asset_keys()
        }
    save("project.json", {"stills": stills, "rows": rows, "runs": runs, "materialized": made})
    pack(root, scratch)


def still(folder, name):
    shown = folder.json("show", name)
    return {
        "show": {field: shown[field] for field in SHOWN},
        "sha256": hashlib.sha256((folder.root / shown["image"]).read_bytes()).hexdigest(),
        "takes": folder.json("takes", name)["takes"],
    }


def pack(root, scratch):
    """Zips the project with this machine's names replaced, and fails if one is left."""
    places = {root: FOLDER, scratch: "/home", sys.prefix: "/venv", sys.base_prefix: "/python", HERE.parents[1]: "/code"}
    names = {str(place): plain for place, plain in places.items()}
    names |= {f'"{socket.gethostname()}"': '"host"', f"@{socket.gethostname()}": "@host"}
    private = [*names, KEY, "127.0.0.1", f"/{getpass.getuser()}/"]

    def scrub(text):
        return re.sub("|".join(map(re.escape, names)), lambda found: names[found[0]], text)

    with zipfile.ZipFile(ARCHIVE, "w", zipfile.ZIP_DEFLATED, compresslevel=9) as archive:
        for path in sorted(root.rglob("*")):
            # The board's pages are large, and every render writes them anew.
            if not path.is_file() or path.name.endswith(("-wal", "-shm", ".html")):
                continue
            data = path.read_bytes()
            if path.suffix == ".db":
                data = scrubbed_database(path, scratch / path.name, scrub)
            elif path.suffix in (".yaml", ".json"):
                data = scrub(data.decode()).encode()
            assert not [name for name in private for part in opened(path, data) if name.encode() in part], path
            archive.writestr(zipfile.ZipInfo(path.relative_to(root).as_posix()), data, zipfile.ZIP_DEFLATED, 9)


def opened(path, data):
    if path.suffix != ".xlsx":
        return [data]
    with zipfile.ZipFile(io.BytesIO(data)) as workbook:
        return [workbook.read(name) for name in workbook.namelist()]


def scrubbed_database(path, copy, scrub):
    def cell(value):
        # Dagster's snapshots are compressed.
        return (
            scrub(value) if isinstance(value, str) else zlib.compress(scrub(zlib.decompress(value).decode()).encode())
        )

    with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(copy, isolation_level=None)) as database:
        source.backup(database)
        database.create_function("scrub", 1, cell)
        columns = "select t.name, c.name from sqlite_master t, pragma_table_info(t.name) c where t.type = 'table'"
        for table, column in database.execute(columns).fetchall():
            worded = f"""typeof("{column}") in ('text', 'blob')"""
            database.execute(f'update "{table}" set "{column}" = scrub("{column}") where {worded}')
        database.execute("vacuum")
    return copy.read_bytes()


def record_surface(scratch):
    documents = {}
    for name, document in surface.DOCUMENTS.items():
        with folder_at(scratch / name) as folder:
            documents[name] = sorted(set(surface.fields(document(folder.unpack()))))
    names = {"command_line": list(surface.command_line()), "dagster": sorted(surface.dagster_names())}
    save("surface.json", names | {"roles": [role.value for role in RefRole], "json": documents})


if __name__ == "__main__":
    RECORDERS = {"text": record_text, "project": record_project, "surface": record_surface}
    for part in sys.argv[1:] or RECORDERS:
        with TemporaryDirectory() as temporary:
            RECORDERS[part](Path(temporary).resolve())

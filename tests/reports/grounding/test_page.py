import http.client
import re
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from roadflow.api import demo
from roadflow.planning.plan_import import import_plan
from roadflow.planning.script_drafts import add_script
from roadflow.project import Project
from tests.browser import browser, tab  # noqa: F401
from tests.reports.grounding.film import SCRIPT, bible, candidates, draw, fact, make_film, model, plan

pytestmark = pytest.mark.slow
HTML = "<img src=x onerror=alert(1)> {{7*7}}"


@pytest.mark.parametrize(("language", "sink", "marble"), [("en", "sink", "marble"), ("ko", "싱크대", "대리석")])
def test_the_demos_room_in_chromium(root, out, ground, tab, language, sink, marble):  # noqa: F811
    project, example = Project.create(root), Path(demo.__file__).parent / language
    add_script(project, "ep01", next(example.glob("script.*")), planning_doc=example / "planning.md")
    import_plan(project, "ep01", example / "plan.yaml")
    draw(project, "L01B01")
    ground()
    assert [cue for cue, each in candidates(out).items() if each["severity"] == "likely_mismatch"] == []
    tab.goto((out / "index.html").as_uri())
    assert tab.locator("html").get_attribute("lang") == language
    assert sink in tab.locator("#at_a_glance").inner_text()
    assert marble in tab.locator("#at_a_glance .likely_mismatch").all_inner_texts()
    assert tab.locator("#L01B01 img").evaluate("image => image.naturalWidth") > 0
    assert tab.locator("#L01B01 .g-candidate").count() > 0 and tab.locator("#evidence mark").count() > 100
    tab.set_viewport_size({"width": 390, "height": 800})
    assert tab.evaluate("document.documentElement.scrollWidth") <= 390


def test_html_stays_text(root, out, ground, server, tab):  # noqa: F811
    written = plan(view=f"A chandelier {HTML}")
    written["entities"][1]["name"] = f"</title>{HTML}"
    draw(make_film(root, written, SCRIPT.replace("rusty sink", f"rusty sink {HTML}"), f'A sofa "{HTML}'), "L01B01")
    answer = bible(kitchen=[fact(HTML, f"sink {HTML}"), fact(HTML, f"not there {HTML}")], unknowns=[HTML])
    server.respond = model(answer, [HTML])
    with ThreadPoolExecutor(1) as pool:  # Playwright holds this thread's event loop, and a call needs one.
        pool.submit(ground, "--generate", env=server.environment()).result(timeout=120)
    tab.goto((out / "index.html").as_uri())
    assert tab.locator("img").count() == 1
    for part in ("h1", "#plates", "#bible", "#evidence", "#sources", "#run"):
        assert HTML in tab.locator(part).text_content(), part


def test_only_the_reports_own_files_are_served(root):
    make_film(root)
    command = [sys.executable, "-m", "roadflow", "-C", root, "ground", "L01", "--episode", "ep01", "--out", root]
    with subprocess.Popen([*command, "--serve"], stdout=subprocess.PIPE, text=True) as process:
        try:
            port = next(int(found[1]) for line in process.stdout if (found := re.search(r"127\.0\.0\.1:(\d+)", line)))

            def status(path, **headers):
                with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=20)) as connection:
                    connection.request("GET", path, headers=headers)
                    return connection.getresponse().status

            assert [status(path) for path in ("/", "/source_evidence.tsv")] == [200, 200]
            assert [status(path) for path in ("/roadflow.toml", "/../film/plan.json", "/.roadflow/")] == [404] * 3
            assert status("/", Host="films.example") == 403
        finally:
            process.terminate()


def test_a_port_in_use_is_refused_before_anything_is_paid_for(root, out, ground, server):
    make_film(root)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = ground("--generate", "--apply", "--serve", "--port", port, code=2, env=server.environment())
    assert f"port {port} cannot be used" in result.stderr
    assert (server.calls, out.exists()) == ([], False)

"""Times drafting and revising a long script: `python -m tests.bench.planning [SCENES]`."""

import random
import sys
import tempfile
import time
from pathlib import Path

from roadflow.planning.episode_direction import Directions, direct_episode, due_scenes
from roadflow.planning.script_drafts import add_script
from roadflow.project import Project


def scene(dice, words):
    def sentence():
        return " ".join(dice.choices(words, k=12)).capitalize() + "."

    cast = dice.sample(["MARA", "TOM", "IVY", "OSKAR", "LENA", "PAVEL"], 3)
    speeches = "".join(f"\n{dice.choice(cast)}\n{sentence()}\n" for _ in range(10))
    return f"INT. ROOM {dice.randrange(40)} - DAY\n\n{cast[0]} enters. {sentence()}\n{speeches}"


def timed(label, resolved):
    start = time.process_time()
    result = resolved()
    print(f"{label}: {time.process_time() - start:.3f} CPU s")
    return result


def main(count):
    dice = random.Random(1)
    words = ["".join(dice.choices("aeioubdklmnrst", k=5)) for _ in range(3000)]
    scenes = [scene(dice, words) for _ in range(count)]
    with tempfile.TemporaryDirectory() as folder:
        project, path = Project.create(Path(folder)), Path(folder) / "script.fountain"

        def add(label):
            path.write_text("\n".join(scenes), encoding="utf-8")
            return timed(label, lambda: add_script(project, "ep01", path))

        add(f"add {count} scenes")
        meter = project.meter(project.new_order())
        plan = timed("draft", lambda: direct_episode(project, meter, "ep01", Directions())).plan
        timed(f"find nothing due in {len(plan.shots)} shots", lambda: due_scenes(project, "ep01", Directions()))
        dice.shuffle(scenes)
        scenes = [text.replace("enters.", "waits.") for text in scenes]
        added = add("add them shuffled, each one changed")
        print(f"matched {len(added.comparison.changed)} of {count}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)

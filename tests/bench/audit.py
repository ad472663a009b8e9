"""What the residue gate costs a still, with and without its cache."""

import statistics
import tempfile
import time
from pathlib import Path

from roadflow.rules.audit.gate import residue_findings
from roadflow.rules.audit.sources import installed_sources
from roadflow.rules.prompts.pack import load_pack, pack_versions


def main():
    pack, times_ms = load_pack(pack_versions()[-1]), []
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(21):
            started = time.process_time()
            residue_findings(pack, Path(folder))
            times_ms.append(1000 * (time.process_time() - started))
    cold, warm = times_ms[0], statistics.median(times_ms[1:])
    print(f"{len(installed_sources())} files: {cold:.0f} ms of CPU cold, {warm:.1f} ms warm (median of 20)")


if __name__ == "__main__":
    main()

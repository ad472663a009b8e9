"""`make bench`: the benchmarks behind docs/performance.md, each in a process of its own."""

import subprocess
import sys

BENCHMARKS = ("provider", "backfill", "many_slots", "history", "scale", "scripts", "exports", "board", "editing", "app")

for name in sys.argv[1:] or BENCHMARKS:
    print(f"\n{name}", flush=True)
    subprocess.run([sys.executable, "-m", f"tests.bench.{name}"], check=True, timeout=3600)

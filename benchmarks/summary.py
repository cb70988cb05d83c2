"""`trionfi summary` of 100 million rows: its time and memory, beside DuckDB on the same files.

    python benchmarks/summary.py                 full size
    python benchmarks/summary.py --scale 0.05    a quick look; the targets are for full size

The rows are real games of two variants that share their deals, so every figure is also paired. DuckDB
works out just one of the summary's figures: the paired difference in wins, with its spread.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROWS = 100_000_000
PAIRS = {("beat-the-devil", "beat-the-devil-nine"): 1, ("tarocchi", "tarocchi-must-trump"): 4}  # to seats

_TRIONFI = [sys.executable, "-m", "trionfi"]
_PEER = """
import duckdb, sys
duckdb.execute('''
    WITH by_deal AS (
        SELECT deal, sum((outcome = 1)::INT * if(variant = $first, -1, 1)) AS change
        FROM read_parquet($files) WHERE seat = 0 GROUP BY deal
    )
    SELECT avg(change), stddev(change) FROM by_deal
''', {"files": sys.argv[1] + "/games/*.parquet", "first": sys.argv[2]}).fetchall()
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost(command: list[str], folder: str) -> Cost:
    """The wall time and the peak memory of a whole command."""
    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=folder)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    return Cost(time.perf_counter() - began, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def show(what: str, costs: list[Cost]) -> Cost:
    seconds = [each.seconds for each in costs]
    usual = Cost(statistics.median(seconds), max(each.megabytes for each in costs))
    spread = f"({min(seconds):.1f} to {max(seconds):.1f})"
    print(f"  {what:30}{usual.seconds:6.1f} s {spread:16}{usual.megabytes:7,.0f} MB", flush=True)
    return usual


def measure(variants: tuple[str, str], seats: int, rows: int, rounds: int) -> None:
    print(f"{' and '.join(variants)}, {rows:,} rows", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        whole, tenth = str(Path(folder, "whole")), str(Path(folder, "tenth"))
        for out, size in ((whole, rows), (tenth, rows // 10)):
            play = [*_TRIONFI, "run", *variants, "--deals", str(size // seats // 2), "--out", out]
            subprocess.run(play, check=True, capture_output=True)
        commands = {
            "trionfi summary": [*_TRIONFI, "summary", whole],
            "the same, of a tenth the rows": [*_TRIONFI, "summary", tenth],
            "DuckDB, one paired figure": [sys.executable, "-c", _PEER, whole, variants[0]],
        }
        costs = [[cost(command, folder) for command in commands.values()] for _ in range(rounds)]
    ours, small, peer = (show(what, [each[at] for each in costs]) for at, what in enumerate(commands))
    print(f"  speed, as a multiple of DuckDB's: {peer.seconds / ours.seconds:.2f}")
    print(f"  memory, as a multiple of the tenth's: {ours.megabytes / small.megabytes:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--scale", type=float, default=1.0, help="the share of the full size to play")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    for variants, seats in PAIRS.items():
        measure(variants, seats, int(ROWS * options.scale), options.rounds)
    print("Targets at full size: under 30 s and 2,000 MB, and at most 1.10 times the tenth's memory.")


if __name__ == "__main__":
    main()

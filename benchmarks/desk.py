"""How long the light commands take, and the refusal of a file past each limit, beside a bare Python start."""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from oversized import OVERSIZED, write_oversized

REPEATS = 3
LIGHT = ("--help", "list", "check hearts", "check french-tarot", "explain french-tarot-5")


def best_times(*arguments: str) -> tuple[float, float]:
    """The least wall time and CPU time of a few runs."""
    times = []
    for _ in range(REPEATS):
        start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([sys.executable, *arguments], capture_output=True, check=False)
        wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append((wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime))
    return min(wall for wall, _ in times), min(cpu for _, cpu in times)


def main() -> None:
    bare, _ = best_times("-c", "pass")
    print(f"{'':28}{'wall':>8}{'CPU':>8}{'× bare Python':>15}")
    with tempfile.TemporaryDirectory() as folder:
        for name in (*LIGHT, *OVERSIZED):
            words = name.split() if name in LIGHT else ["check", str(write_oversized(name, Path(folder)))]
            wall, cpu = best_times("-m", "trionfi", *words)
            label = name if name in LIGHT else f"past the limit: {name}"
            print(f"{label:28}{wall:7.2f}s{cpu:7.2f}s{wall / bare:15.1f}")


if __name__ == "__main__":
    main()

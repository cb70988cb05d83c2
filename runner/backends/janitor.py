"""A program that clears away a private Ray when its input ends, which it does however the driver ends.

Left to themselves, some of Ray's processes outlive a killed driver by a minute.
"""

import shutil
import sys
import threading
from contextlib import suppress

import psutil


def main(folder: str) -> None:
    """Ray's processes are the driver's children that name its `folder`, and all that those start."""
    myself = psutil.Process()
    driver = myself.parent()
    reader = threading.Thread(target=sys.stdin.read)
    reader.start()
    found: set[psutil.Process] = set()
    while reader.is_alive():
        with suppress(psutil.Error):
            for child in set(driver.children()) - {myself}:
                if child in found or any(folder in word for word in child.cmdline()):
                    found |= {child, *child.children(recursive=True)}
        reader.join(1)
    for process in found:
        with suppress(psutil.Error):
            process.kill()
    psutil.wait_procs(found, timeout=0.5)
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main(sys.argv[1])

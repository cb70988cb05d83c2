"""The time that play takes. Code may be compiled in the middle of a game, and that is no part of it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from numba.core import event


class Stopwatch(event.Listener):  # type: ignore[misc]
    """It stands still while Numba's compiler lock is held, as it is for all that the engine compiles."""

    def __init__(self) -> None:
        self._counted, self._since = 0.0, time.perf_counter()
        self._holds = 0

    @property
    def is_running(self) -> bool:
        return not self._holds

    @property
    def seconds(self) -> float:
        return self._counted + (time.perf_counter() - self._since if self.is_running else 0)

    def on_start(self, _: object) -> None:
        self._counted = self.seconds
        self._holds += 1

    def on_end(self, _: object) -> None:
        if self._holds:  # another thread may have taken the lock before this was started
            self._holds -= 1
            self._since = time.perf_counter()


@contextmanager
def timing() -> Iterator[Stopwatch]:
    stopwatch = Stopwatch()
    with event.install_listener("numba:compiler_lock", stopwatch):
        yield stopwatch

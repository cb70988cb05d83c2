"""Time less that spent in compiling, which may happen in the middle of a move and is no part of play.

All compiling, and loading from the cache, is done under Numba's lock, which tells its listeners.
"""

import time

from numba.core import event


class _Compiling(event.Listener):  # type: ignore[misc]
    """The lock can be taken again by whoever holds it, and only the outermost time counts."""

    holds, began, before = 0, 0.0, 0.0

    @property
    def seconds(self) -> float:
        return self.before + (time.perf_counter() - self.began if self.holds else 0)

    def on_start(self, _event: object) -> None:
        if not self.holds:
            self.began = time.perf_counter()
        self.holds += 1

    def on_end(self, _event: object) -> None:
        if self.holds == 1:
            self.before = self.seconds
        self.holds = max(0, self.holds - 1)  # a thread may have held it since before this was imported


_COMPILING = _Compiling()
event.register("numba:compiler_lock", _COMPILING)


def is_compiling() -> bool:
    return bool(_COMPILING.holds)


def running_time() -> float:
    """By the clock. Only the difference of two readings means anything."""
    return time.perf_counter() - _COMPILING.seconds


def working_time() -> float:
    """The same by this thread's processor time. On a busy machine, too much is taken off."""
    return time.thread_time() - _COMPILING.seconds

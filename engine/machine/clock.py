"""A thread's processor time, less what it has spent in compiling.

A routine may be compiled, or loaded from the cache, in the middle of a move. All of that is done under
Numba's lock, which tells its listeners.
"""

import threading
import time

from numba.core import event
from numba.core.compiler_lock import global_compiler_lock


class _Compiling(threading.local, event.Listener):  # type: ignore[misc]
    """The lock can be taken again by the thread that holds it, and only the outermost time counts."""

    began = seconds = 0.0

    def on_start(self, _event: object) -> None:
        if not global_compiler_lock.is_locked():
            self.began = time.thread_time()

    def on_end(self, _event: object) -> None:
        if not global_compiler_lock.is_locked():
            self.seconds += time.thread_time() - self.began


_COMPILING = _Compiling()
event.register("numba:compiler_lock", _COMPILING)


def running_time() -> float:
    """In seconds. Only the difference of two readings means anything."""
    return time.thread_time() - _COMPILING.seconds

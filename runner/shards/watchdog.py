"""Running code that may never return."""

import ctypes
import faulthandler
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from trionfi.engine.native.clock import is_compiling
from trionfi.strategies.scope import switch

_Result = TypeVar("_Result")
_TICK = 0.1
_GRACE = 5  # seconds by which the last resort comes later than the time-out
_STDERR = 2


class Stalled(Exception):
    """The work stood still for too long."""


class _Abandoned(BaseException):
    """Raised inside work that nobody waits for any more."""


def watch(
    work: Callable[[], _Result], progress: Callable[[], object], timeout: float, may_exit: bool
) -> _Result:
    """Do `work` in a thread, and give up if `progress` keeps one value, other than None, for `timeout`.

    Time spent compiling does not count.
    Work that holds the interpreter's lock stops the watching too. With `may_exit`, that ends the process.
    """
    result: Future[_Result] = Future()

    def run() -> None:
        try:
            result.set_result(work())
        except BaseException as error:
            result.set_exception(error)

    thread = threading.Thread(target=run, name="trionfi-games", daemon=True)

    def arm_last_resort() -> None:
        if may_exit and timeout:
            faulthandler.dump_traceback_later(timeout + _GRACE, exit=True, file=_STDERR)

    # Ticks are counted, and not seconds, so that a suspended process is not taken for a hung one.
    seen, ticks = None, 0
    try:
        arm_last_resort()
        thread.start()
        while not wait([result], _TICK).done:
            arm_last_resort()
            if is_compiling():
                continue
            now = progress()
            seen, ticks = now, ticks + 1 if now is not None and now == seen else 0
            if timeout and ticks * _TICK >= timeout:
                raise Stalled
        return result.result()
    finally:
        if may_exit:
            faulthandler.cancel_dump_traceback_later()
        if thread.ident and not result.done():
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(thread.ident), ctypes.py_object(_Abandoned)
            )
            thread.join(1)
            switch(None)  # a plugin that sleeps on must not keep its modules in force

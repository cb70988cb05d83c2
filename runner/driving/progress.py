"""Showing how a run is going, on stderr: a bar on a terminal, and a line now and then elsewhere."""

import logging
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from trionfi.base.notices import log
from trionfi.runner.shards.schedule import Schedule

_REDRAW_SECONDS = 0.2
_LINE_SECONDS = 10

#: At DEBUG level, the moments that tell start-up from play.
milestones = logging.getLogger("trionfi.milestones")


def duration(seconds: float) -> str:
    for unit, length in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.{1 if seconds < 10 * length else 0}f} {unit}"
    return f"{seconds:.{1 if seconds < 10 else 0}f} s"


class Progress:
    """Shows how far a schedule has got."""

    def __init__(self, schedule: Schedule, bar: Any, noun: str) -> None:
        self._schedule, self._bar, self._noun = schedule, bar, noun
        self._task = bar.add_task("starting", total=None) if bar else None
        self._shown_at = time.monotonic()

    def show(self, workers: int) -> None:
        now = time.monotonic()
        if now - self._shown_at < (_REDRAW_SECONDS if self._bar else _LINE_SECONDS):
            return
        self._shown_at, games = now, self._schedule.games_played()
        total = games + self._schedule.games_left()
        text = f"{games:,} of {total:,} {self._noun}s"
        # Games arrive a shard at a time, so the rate comes from their measured cost, and not from the clock.
        if seconds := self._schedule.seconds_left() / max(1, workers):
            rate = (total - games) / seconds
            text += f", {rate:,.{1 if rate < 10 else 0}f} a second, {duration(seconds)} left"
        if self._bar:
            self._bar.update(self._task, completed=games, total=total, description=text)
        else:
            log.info(text)


@contextmanager
def showing_progress(schedule: Schedule, noun: str) -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield Progress(schedule, None, noun)
        return
    from rich import console, progress

    columns = progress.BarColumn(20), progress.TextColumn("{task.description}", markup=False)
    stderr = sys.stderr
    handlers = [it for it in log.handlers if isinstance(it, logging.StreamHandler) and it.stream is stderr]
    terminal = console.Console(stderr=True)
    with progress.Progress(*columns, console=terminal, transient=True, refresh_per_second=5) as bar:
        try:
            for handler in handlers:
                handler.setStream(sys.stderr)  # now Rich's stand-in, which prints above the bar
            yield Progress(schedule, bar, noun)
        finally:
            for handler in handlers:
                handler.setStream(stderr)

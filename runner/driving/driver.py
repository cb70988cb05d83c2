"""The loop that hands out shards and files what comes back."""

import time
from collections.abc import Callable
from dataclasses import replace

from trionfi.runner.analysis.sequential import forecast, next_checkpoint
from trionfi.runner.backends import Backend
from trionfi.runner.driving.precision import WinRates
from trionfi.runner.driving.progress import Progress, milestones
from trionfi.runner.plans.provenance import record
from trionfi.runner.shards.messages import Lost, Report, Shard
from trionfi.runner.shards.schedule import Job, Schedule
from trionfi.runner.storage.arrays import to_numpy
from trionfi.runner.storage.format import Key
from trionfi.runner.storage.parquet import row_groups
from trionfi.runner.storage.store import Store
from trionfi.runner.storage.stretches import stretches
from trionfi.runner.storage.verdicts import Verdicts

# Small parts wait to be merged, but readers should see something: the wait doubles between these seconds.
_FIRST_WAIT, _LONGEST_WAIT = 5, 900


class Driver:
    """Plays a schedule's jobs into a store, on one back end after another."""

    def __init__(self, schedule: Schedule, store: Store | Verdicts, precision: float | None) -> None:
        self.schedule, self._store, self._precision = schedule, store, precision
        self._rates = {key: WinRates(job.contest) for key, job in schedule.jobs.items() if precision}
        self.shards_out = 0
        self._wait: float = _FIRST_WAIT
        self._published_at = time.monotonic()
        if precision:
            for part in stretches(store.location):
                self._count(part.key, part.file("games"))
        for job in schedule.jobs.values():
            self._review(job)
        self._unfinished = {job for job in schedule.jobs.values() if job.done < job.end}

    @property
    def finished(self) -> bool:
        return not self._unfinished

    def play(self, backend: Backend, progress: Progress, until: Callable[[], bool] = lambda: False) -> None:
        """Play to the end, or `until` says to hand out no more."""
        started = stopping = False
        while self._unfinished and (self.shards_out or not stopping):
            moved = [self._receive(shard, report) for shard, report in backend.collect()]
            if backend.idle and not started:
                started = True
                milestones.debug("playing")
            stopping = stopping or until()
            if not stopping:
                self._hand_out(backend)  # first, so that nobody idles while files are merged
            for job in moved:
                self._file(job)
            if not stopping:
                self._hand_out(backend)  # what a checkpoint has released
            if time.monotonic() - self._published_at > self._wait:
                self._store.publish_all()
                self._published_at, self._wait = time.monotonic(), min(2 * self._wait, _LONGEST_WAIT)
            progress.show(backend.workers)
        milestones.debug("played")

    def _hand_out(self, backend: Backend) -> None:
        can_stage = backend.shares_disk or not self._store.location.is_local
        while backend.idle and (shard := self.schedule.next_shard(backend.workers)):
            staging = self._store.staging if can_stage else None
            backend.start(replace(shard, contest=shard.contest.only(shard.stretch), staging=staging))
            self.shards_out += 1

    def _receive(self, shard: Shard, report: Report | Lost) -> Job:
        self.shards_out -= 1
        if isinstance(report, Report):
            if record(self._store.run, report.used):
                self._store.save()
            for table, content in report.files.items():
                self._store.location.write(self._store.staging.file(report.played, table), content)
        job = self.schedule.jobs[shard.stretch.key]
        job.receive(shard.stretch, report)
        return job

    def _file(self, job: Job) -> None:
        for part, size in job.advance():
            self._count(job.key, self._store.staging.file(part, "games"))
            self._store.add(part, size)
        self._review(job)
        if job.done >= job.end:
            self._store.publish(job.key)
            self._unfinished.discard(job)

    def _count(self, key: Key, file: str) -> None:
        if key in self._rates:
            with self._store.location.open(file) as source:
                for group in row_groups(source, {"outcome": "float64"}):  # each holds whole deals
                    self._rates[key].add(to_numpy(group["outcome"]))

    def _review(self, job: Job) -> None:
        """At a checkpoint, stop a job that is precise enough, or else let it go on to the next."""
        if not self._precision or job.done >= job.end:
            return
        job.checkpoint = next_checkpoint(job.done)
        shortfall = self._rates[job.key].margin() / self._precision
        if job.done and job.done == next_checkpoint(job.done - 1) and shortfall <= 1:
            job.goal = job.done
        job.forecast = max(job.checkpoint, forecast(job.done, shortfall))

"""Which deals to play next. How they are cut into shards depends on timing, and changes no row."""

import bisect
import math
import time
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from trionfi.runner.shards.messages import Contest, Failure, Lost, Report, Shard
from trionfi.runner.storage.format import Key
from trionfi.runner.storage.stretches import Stretch

_PROBE_DEALS, _PROBE_SECONDS = 100_000, 0.3  # the most that a job's first, unmeasured shard takes
_SHORTEST, _LONGEST = 0.5, 10.0  # seconds: shorter shards cost more than they balance; longer ones risk work
_TRIES = 3
_ESTIMATE_KEEPS = 0.25  # seconds


@dataclass(eq=False)
class Job:
    """How far one pairing has got."""

    key: Key
    contest: Contest
    done: int  # every deal below this has been played
    goal: int
    ahead: dict[Stretch, int] = field(default_factory=dict)  # parts beyond `done`, with their sizes
    checkpoint: float = math.inf  # no deal from here on may be played yet
    forecast: float = math.inf  # where `--precision` is likely to end it
    failure: Failure | None = None
    _seconds: float = 0
    _timed_deals: int = 0
    _losses: Counter[int] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        self.ahead = {part: size for part, size in self.ahead.items() if part.end <= self.goal}
        edges = [self.done, *(edge for part in self.ahead for edge in (part.first, part.end)), self.goal]
        self._gaps = [(first, end) for first, end in zip(edges[::2], edges[1::2], strict=True) if first < end]

    @property
    def end(self) -> int:
        """Where it stops: the deals before a failure are still played, so that timing changes no row."""
        return min(self.goal, self.failure.deals.start) if self.failure else self.goal

    @property
    def played(self) -> int:
        return min(self.end, self.done + sum(map(len, self.ahead)))

    @property
    def left(self) -> int:
        return max(0, int(min(self.end, self.forecast)) - self.played)

    @property
    def cost(self) -> float | None:
        """Seconds a deal, once measured."""
        return self._seconds / self._timed_deals if self._timed_deals else None

    @property
    def available(self) -> int:
        """How many deals in a row can be handed out now."""
        first, end = self._gaps[0] if self._gaps else (0, 0)
        return max(0, int(min(end, self.end, self.checkpoint)) - first)

    def take(self, deals: int) -> Stretch:
        first = self._gaps[0][0]
        end = first + min(deals, self.available)
        self._give_back(end, self._gaps.pop(0)[1])
        return Stretch(*self.key, first, end)

    def receive(self, asked: Stretch, report: Report | Lost) -> None:
        if isinstance(report, Lost):
            self._losses[asked.first] += 1
            cause = f"the process that played {self.contest} died {_TRIES} times\n    {report.cause}"
            crash = Failure(range(asked.first, asked.end), cause)
            gave_up = self._losses[asked.first] >= _TRIES
            report = Report(replace(asked, end=asked.first), failure=crash if gave_up else None)
        self._give_back(report.played.end, asked.end)
        if report.played:
            self.ahead[report.played] = report.size
            self._seconds += report.seconds
            self._timed_deals += len(report.played)
        if report.failure and report.failure.deals.start < self.end:
            self.failure = report.failure

    def advance(self) -> Iterator[tuple[Stretch, int]]:
        """Move `done` over the parts that now follow on from it, and yield each with its size."""
        while self.ahead and (part := min(self.ahead)).first == self.done and part.end <= self.end:
            self.done = part.end
            yield part, self.ahead.pop(part)

    def _give_back(self, first: int, end: int) -> None:
        if first >= end:
            return
        place = bisect.bisect(self._gaps, (first, end))
        if place < len(self._gaps) and self._gaps[place][0] == end:
            end = self._gaps.pop(place)[1]
        if place and self._gaps[place - 1][1] == first:
            place -= 1
            first = self._gaps.pop(place)[0]
        self._gaps.insert(place, (first, end))


class Schedule:
    """Takes the jobs in turn, and sizes each shard by what its job's deals have cost so far."""

    def __init__(self, jobs: list[Job]) -> None:
        self.jobs = {job.key: job for job in jobs}
        self._turns = deque(job for job in jobs if job.done < job.end)
        self._handed_out = 0.0  # seconds of work
        self._estimate, self._estimated_at = 0.0, -math.inf

    def games_played(self) -> int:
        return sum(job.played * len(job.contest.lineups) for job in self.jobs.values())

    def games_left(self) -> int:
        return sum(job.left * len(job.contest.lineups) for job in self.jobs.values())

    def seconds_left(self) -> float:
        """For one worker. Jobs that have not started are taken to cost the same as the others."""
        if time.monotonic() - self._estimated_at > _ESTIMATE_KEEPS:
            costs = [job.cost for job in self.jobs.values() if job.cost]
            usual = sum(costs) / max(1, len(costs))
            self._estimate = sum(job.left * (job.cost or usual) for job in self._turns)
            self._estimated_at = time.monotonic() if costs else -math.inf
        return self._estimate

    def next_shard(self, workers: int) -> Shard | None:
        """Work for one of `workers`, or None if all that may be played now is being played."""
        for _ in range(len(self._turns)):
            job = self._turns.popleft()
            if job.done < job.end:
                self._turns.append(job)
            if job.available:
                return self._cut(job, workers)
        return None

    def _cut(self, job: Job, workers: int) -> Shard:
        if job.cost is None:
            sharers = math.ceil(workers / len(self._turns))
            deals = min(_PROBE_DEALS, math.ceil(min(job.left, job.checkpoint) / sharers))
            return Shard(job.contest, job.take(max(1, deals)), _PROBE_SECONDS)
        # Short at first, so that progress shows, and short at the end, so that the workers finish together.
        seconds = min(_LONGEST, max(1, self._handed_out / workers))
        if workers > 1:
            seconds = min(seconds, self.seconds_left() / workers / 1.5)
        if job.checkpoint < job.end:
            seconds = min(seconds, job.available * job.cost * len(self._turns) / workers)
        seconds = max(_SHORTEST, seconds)
        deals = math.ceil(seconds / job.cost)
        if job.available < 1.5 * deals:  # leave no crumb
            deals = job.available
        stretch = job.take(deals)
        self._handed_out += len(stretch) * job.cost
        return Shard(job.contest, stretch, 2 * seconds)

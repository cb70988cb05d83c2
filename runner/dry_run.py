"""What a plan would take, worked out from a sample of its games."""

import math
from dataclasses import asdict, dataclass
from typing import Any

from rich import filesize

from trionfi.base.problems import TrionfiError
from trionfi.runner.backends import Backend
from trionfi.runner.backends.choice import RAY_START_SECONDS, check_workers, cores, is_worth_ray
from trionfi.runner.backends.local import one_worker
from trionfi.runner.driving.progress import duration
from trionfi.runner.folders.extension import extend
from trionfi.runner.folders.naming import location_for
from trionfi.runner.plans.entrants import Entrants, gather
from trionfi.runner.plans.plan import Plan, Venue
from trionfi.runner.shards.contests import contests, explain
from trionfi.runner.shards.messages import Contest, Failure, Lost, Report, Shard
from trionfi.runner.storage.format import Key, Run
from trionfi.runner.storage.location import Location
from trionfi.runner.storage.run_file import RUN_FILE, read_run
from trionfi.runner.storage.stretches import Stretch
from trionfi.runner.storage.survey import outdated, survey

_MOST_SAMPLED = 24  # pairings; each stands for its neighbours with the same strategies
_SAMPLE_SECONDS = 0.15


@dataclass(frozen=True)
class DryRun:
    """The size of a plan. Time and disk are for the games left."""

    out: str
    variants: int
    pairings: int
    games: int
    games_left: int
    workers: int  # 0: without Ray
    seconds: float
    bytes: int
    may_stop_early: bool

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        played = self.games - self.games_left
        about = "at most about" if self.may_stop_early else "about"
        workers = f"{self.workers} on Ray" if self.workers else "one, without Ray"
        rows = {
            "Variants": f"{self.variants:,}",
            "Pairings": f"{self.pairings:,}",
            "Games": f"{'at most ' if self.may_stop_early else ''}{self.games:,}"
            + (f", of which {played:,} are played" if played else ""),
            "Workers": workers,
            "Time": f"{about} {duration(self.seconds)}" if self.seconds >= 1 else "under a second",
            "Disk": f"{about} {filesize.decimal(self.bytes)}",
            "Results": self.out,
        }
        return "\n".join(f"{name:10}{value}" for name, value in rows.items())


def dry_run(plan: Plan, venue: Venue) -> DryRun:
    """Count a plan's games, and time a few of them on this machine. Nothing is written."""
    check_workers(venue.workers, venue.address)
    entrants = gather(plan)
    location = location_for(entrants, venue.out)
    run, keys = extend(entrants, None if venue.fresh else _earlier(location), str(location))
    pairings = {key: run.pairing(key) for key in keys}
    left = {key: each.deals - each.played for key, each in pairings.items() if each.played < each.deals}
    seconds, size = _extrapolate(left, contests(run, left, entrants), entrants)
    if (workers := venue.workers) is None:
        workers = cores() if venue.address or is_worth_ray(seconds) else 0
    return DryRun(
        out=str(location),
        variants=len(entrants.entries),
        pairings=len(keys),
        games=sum(each.deals * len(each.lineups) for each in pairings.values()),
        games_left=sum(deals * len(pairings[key].lineups) for key, deals in left.items()),
        workers=workers,
        seconds=seconds / workers + RAY_START_SECONDS if workers and left else seconds,
        bytes=round(size),
        may_stop_early=plan.precision is not None,
    )


def _earlier(location: Location) -> Run | None:
    if not location.exists(RUN_FILE):
        return None
    run = read_run(location)
    found = survey(location, run)
    old = outdated(location, run, found)
    for key in run.keys:
        sound = (part for part in found.parts[key] if found.is_sound(part, run.tables(key[0])))
        run.pairing(key).played = 0 if key in old else sum(map(len, sound))
    return run


def _extrapolate(left: dict[Key, int], work: dict[Key, Contest], entrants: Entrants) -> tuple[float, float]:
    """The seconds of one worker, and the bytes, that the deals `left` would take."""
    alike: dict[object, list[Key]] = {}
    for key, contest in work.items():
        kind = contest.strategies, contest.variant.players, *contest.variant.phases
        alike.setdefault(kind, []).append(key)
    seconds = size = 0.0
    with one_worker(apart=entrants.has_plugins) as backend:
        for keys in alike.values():
            stride = math.ceil(len(keys) / max(1, _MOST_SAMPLED // len(alike)))
            for group in (keys[start : start + stride] for start in range(0, len(keys), stride)):
                key = group[len(group) // 2]
                one, many = (
                    _sample(backend, Shard(work[key], Stretch(*key, 0, end), _SAMPLE_SECONDS), entrants)
                    for end in (1, left[key])
                )
                deals = sum(left[each] for each in group)
                seconds += deals * many.seconds / len(many.played)
                # One deal's file is nearly all header and footer, which a pairing pays about once.
                size += len(group) * one.size + deals * max(0, many.size - one.size) / len(many.played)
    return seconds, size


def _sample(backend: Backend, shard: Shard, entrants: Entrants) -> Report:
    backend.start(shard)
    [(_, report)] = backend.collect()
    if isinstance(report, Lost):
        cause = f"the process that played {shard.contest} died\n    {report.cause}"
        raise TrionfiError(explain(Failure(range(shard.stretch.end), cause), shard.contest, entrants))
    if report.failure:
        raise TrionfiError(explain(report.failure, shard.contest, entrants))
    return report

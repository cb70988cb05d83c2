"""A plan, played into a folder."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from trionfi.base.notices import log
from trionfi.base.problems import TrionfiError, refusal
from trionfi.base.text import counted
from trionfi.runner.analysis.sequential import forecast, next_checkpoint
from trionfi.runner.backends import BackendLostError
from trionfi.runner.driving.crew import Crew
from trionfi.runner.driving.driver import Driver
from trionfi.runner.driving.precision import paired_margin
from trionfi.runner.driving.progress import duration
from trionfi.runner.folders.naming import location_for
from trionfi.runner.folders.opening import open_store
from trionfi.runner.folders.so_far import so_far
from trionfi.runner.plans.entrants import Entrants, gather
from trionfi.runner.plans.plan import Plan, Venue
from trionfi.runner.results import Results
from trionfi.runner.shards.contests import contests, explain
from trionfi.runner.shards.schedule import Job, Schedule
from trionfi.runner.storage.format import Key
from trionfi.runner.storage.location import Location
from trionfi.runner.storage.lock import locked
from trionfi.runner.storage.store import Store


def run_tournament(plan: Plan, venue: Venue) -> Results:
    """Play whatever the folder lacks of the plan. A pairing that fails is in the results' `failures`."""
    with Crew(venue, for_rounds=plan.paired) as crew:
        entrants = gather(plan)
        location = location_for(entrants, venue.out)
        command = venue.command or plan.command(*(("--out", str(location)) if venue.out else ()))
        play = _play_until_paired if plan.paired else play_into
        return Results(location, play(location, entrants, crew, command, venue.fresh))


def play_into(location: Location, entrants: Entrants, crew: Crew, command: str, fresh: bool) -> list[str]:
    """Returns the failures."""
    with advising(location, command), locked(location) as check_lock:
        store, keys = open_store(location, entrants, command, fresh, check_lock)
        jobs = _jobs(store, keys, entrants)
        try:
            _play(Schedule(jobs), store, entrants, crew)
        except BaseException:
            with suppress(OSError, TrionfiError):  # the first error says more, and a resume mends the rest
                _close(store, jobs, entrants)
            raise
        return _close(store, jobs, entrants)


def _play_until_paired(
    location: Location, entrants: Entrants, crew: Crew, command: str, fresh: bool
) -> list[str]:
    """All pairings go on together, in rounds, since a difference needs the same deals of both."""
    plan, deals = entrants.plan, next_checkpoint(0)
    assert plan.precision
    while True:
        deals = min(deals, plan.most_deals)
        part = replace(entrants, plan=replace(plan, deals=deals))
        if failures := play_into(location, part, crew, command, fresh):
            return failures
        fresh, margin = False, paired_margin(so_far(location, part))
        log.info("After %s, the differences are known to ± %.3g%%.", counted(deals, "deal"), 100 * margin)
        if margin <= plan.precision or deals == plan.most_deals:
            return []
        # Early margins are too wide, so a leap stops well short of the forecast.
        deals = next_checkpoint(max(deals, min(4 * deals, forecast(deals, margin / plan.precision) // 2)))


@contextmanager
def advising(location: Location, command: str, kept: str = "games") -> Iterator[None]:
    """Say how to go on after an interruption."""
    advice = f"The finished {kept} are kept in {location}. To go on:\n    {command}"
    try:
        yield
    except KeyboardInterrupt:
        log.warning(f"Stopped. {advice}")
        raise
    except BackendLostError as error:
        raise refusal(str(error), advice) from None
    except OSError as error:
        raise refusal(
            f"cannot write results to {location}: {error.strerror or error}",
            f"Any finished {kept} are kept. When that is mended, go on with:\n    {command}",
        ) from error


def _jobs(store: Store, keys: list[Key], entrants: Entrants) -> list[Job]:
    """What is left to play."""
    waiting = store.settle()
    store.save()
    jobs = []
    for key, contest in contests(store.run, keys, entrants).items():
        pairing = store.run.pairing(key)
        ahead = {} if entrants.plan.own_precision else waiting.get(key, {})  # one may straddle a checkpoint
        jobs.append(Job(key, contest, pairing.played, pairing.deals, ahead))
    return jobs


def _play(schedule: Schedule, store: Store, entrants: Entrants, crew: Crew) -> None:
    driver = Driver(schedule, store, entrants.plan.own_precision)
    say = log.debug if crew.for_rounds else log.info
    if driver.finished:
        say("All of these games have been played already. To play them anew, add --fresh.")
        return
    began, games_before = time.monotonic(), schedule.games_played()
    if games_before:
        say("Going on from %s games.", f"{games_before:,}")
    crew.drive(driver, "game", entrants.has_plugins)
    games = schedule.games_played() - games_before
    say("Played %s in %s.", counted(games, "game"), duration(time.monotonic() - began))


def _close(store: Store, jobs: list[Job], entrants: Entrants) -> list[str]:
    """Publish all that can be, and note how each job ended. Returns the failures."""
    store.settle()
    failures = []
    for job in jobs:
        pairing = store.run.pairing(job.key)
        pairing.deals = job.goal
        if job.failure and pairing.played < job.goal:
            pairing.failure = explain(job.failure, job.contest, entrants)
            failures.append(pairing.failure)
    store.save()
    return failures

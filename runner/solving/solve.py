"""Deals of a patience, solved into a folder on the tournaments' workers."""

import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from trionfi.base.notices import log
from trionfi.base.problems import TrionfiError, refusal
from trionfi.base.text import counted
from trionfi.engine.play.game import Game
from trionfi.engine.play.given import GivenDeals
from trionfi.engine.play.sights import in_words
from trionfi.engine.play.solving import POSITIONS, DealSolver
from trionfi.engine.rules.load import Rules, rules_from_text
from trionfi.runner.driving.crew import Crew
from trionfi.runner.driving.driver import Driver
from trionfi.runner.driving.progress import duration
from trionfi.runner.folders.extension import extend, refuse_conflicts
from trionfi.runner.folders.naming import named_after
from trionfi.runner.folders.opening import keep_deals
from trionfi.runner.plans.entrants import Entrants, gather
from trionfi.runner.plans.plan import Plan, Venue
from trionfi.runner.plans.values import read_count
from trionfi.runner.shards.messages import Contest, Search
from trionfi.runner.shards.schedule import Job, Schedule
from trionfi.runner.solving.solutions import Solution, SolvedDeals
from trionfi.runner.storage.format import Pairing, Run
from trionfi.runner.storage.location import Location
from trionfi.runner.storage.lock import locked
from trionfi.runner.storage.run_file import RUN_FILE, SOLVE_FILE, read_run
from trionfi.runner.storage.verdicts import COLUMNS, SOLVED, UNKNOWN, VERDICTS, Verdicts
from trionfi.runner.tournament import advising

MOST_SOLVED = 5_000_000
_USUAL_DEALS = 1000
_DEALS_NAMED = 5


def solve_plan(plan: Plan, positions: float | str | None, venue: Venue) -> SolvedDeals:
    """Solve the deals that the folder lacks, and those that a smaller budget left unknown."""
    crew = Crew(venue)
    entrants, budget = gather(plan), _budget(positions)
    deals = entrants.plan.deals or _USUAL_DEALS
    if len(entrants.entries) != 1:
        raise refusal(f"that names {len(entrants.entries)} variants, and one is solved at a time")
    if deals > MOST_SOLVED:
        raise refusal(f"{deals:,} deals are more than the solver's limit of {MOST_SOLVED:,}")
    (entry,), run = entrants.entries.values(), _record(entrants)
    rules = rules_from_text(entry.variant.rules, entry.variant.name)
    DealSolver(rules, plan.seed, budget)  # it refuses what cannot be solved
    location = Location(venue.out) if venue.out else named_after(run, "-solved")
    options = "--positions", str(budget), "--out", str(location)
    command = venue.command or replace(plan, deals=deals).command(*options, verb="solve")
    with advising(location, command, "deals"), locked(location) as check_lock:
        store = _open(location, run, entrants, command, venue.fresh, check_lock)
        rows = store.rows()
        settled = rows["deal"][(rows["verdict"] != UNKNOWN) | (rows["budget"] >= budget)]
        search = Search(budget, np.setdiff1d(np.arange(deals), settled, assume_unique=True).tolist())
        if not search.deals:
            log.info("All of these deals have been searched already. To search them anew, add --fresh.")
            return _count(store, deals, budget)
        if len(search.deals) < deals:
            log.info("%s of the %s deals are left to search.", f"{len(search.deals):,}", f"{deals:,}")
        with suppress(TrionfiError):  # compile now, so that it is not taken for the cost of a deal
            DealSolver(rules, plan.seed, 1).solve(0)
        tables = {SOLVED: COLUMNS}
        contest = Contest(entry.variant, {0: []}, (), plan.seed, tables, 0, store.seal, entry.given, search)
        _search(Job((0, 0), contest, 0, len(search.deals)), store, crew)
        return _count(store, deals, budget)


def solve_one(
    rules: Rules, deal: int, seed: int, given: GivenDeals | None, positions: float | str | None
) -> Solution:
    """The search repeats itself, so a winning line is found again and not stored."""
    stock = given.stock(rules, deal) if given else None
    found = DealSolver(rules, seed, _budget(positions)).solve(deal, stock)
    game, line = Game(rules, seed, deal, stock), []
    layout = list(in_words(rules, game.table())) if rules.program.table else []
    for move in found.line:
        line.append(game.view.name(move))
        game.play(move)
    return Solution(rules.name, seed, deal, found.verdict, found.positions, layout, line)


def _budget(positions: float | str | None) -> int:
    return POSITIONS if positions is None else read_count(positions, "positions")


def _record(entrants: Entrants) -> Run:
    """As of a run, with one pairing of nobody, which bears the seal."""
    run, _ = extend(entrants)
    variant = replace(run.variants[0], lineups=[], pairings=[Pairing([], [], seal=secrets.token_hex(8))])
    return replace(run, plan={}, strategies={}, variants=[variant])


def _open(
    location: Location,
    run: Run,
    entrants: Entrants,
    command: str,
    fresh: bool,
    check_lock: Callable[[], None],
) -> Verdicts:
    if location.exists(RUN_FILE):
        raise refusal(f"{location} holds the games of a run", "Give another --out.")
    if location.exists(SOLVE_FILE):
        earlier = read_run(location, SOLVE_FILE)
        if earlier.keys != [(0, 0)]:
            raise refusal(f"{SOLVE_FILE} in {location} is damaged: it does not have one variant")
        store = Verdicts(location, earlier, check_lock)
        if fresh:
            store.erase()
        else:
            store.publish_all()
        if store.files():
            if (name := earlier.variants[0].name) not in entrants.entries:
                raise refusal(
                    f"{location} holds solved deals of {name}", "Give another --out, or add --fresh."
                )
            earlier.pairing((0, 0)).played = 1  # it has results, which must not be mixed with others
            refuse_conflicts(earlier, run, entrants, str(location))
            run.pairing((0, 0)).seal, run.commands = store.seal, earlier.commands
    if command not in run.commands:
        run.commands.append(command)
    keep_deals(location, run, entrants)
    store = Verdicts(location, run, check_lock)
    store.rows()  # refuses files that are not its own, before `solve.json` claims them
    store.save()
    return store


def _search(job: Job, store: Verdicts, crew: Crew) -> None:
    began = time.monotonic()
    try:
        crew.drive(Driver(Schedule([job]), store, None), "deal")
    finally:
        store.publish_all()
    if job.failure:
        raise refusal(job.failure.message, f"The finished deals are kept in {store.location}.")
    log.info("Searched %s in %s.", counted(job.goal, "deal"), duration(time.monotonic() - began))


def _count(store: Verdicts, deals: int, budget: int) -> SolvedDeals:
    rows = store.rows()[:deals]
    found = {name: rows[rows["verdict"] == code] for code, name in enumerate(VERDICTS)}
    won, lost, unknown = map(len, found.values())
    budget = int(found["unknown"]["budget"].min()) if unknown else budget
    firsts = {name: each["deal"][:_DEALS_NAMED].tolist() for name, each in found.items()}
    run, seconds = store.run, float(rows["seconds"].sum())
    return SolvedDeals(
        run.variants[0].name, run.seed, deals, won, lost, unknown, budget, seconds, firsts, store
    )

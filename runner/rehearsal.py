"""Playing chosen deals of a plan in this process, to see a failure again."""

import faulthandler
from contextlib import closing
from functools import partial

from trionfi.grammar.problems import TrionfiError
from trionfi.runner.entrants import gather
from trionfi.runner.extension import extend
from trionfi.runner.matches import matches
from trionfi.runner.plan import Plan
from trionfi.runner.watchdog import Stalled, watch
from trionfi.runner.worker import Worker


def play_only(plan: Plan, deals: range) -> int:
    """Play `deals` in every lineup, keep nothing, and let any error through. Returns the number of games."""
    entrants = gather(plan)
    run, keys = extend(None, entrants, "")
    faulthandler.enable(2)  # so that a crash says where it happened
    with closing(Worker(disposable=True)) as worker:
        for match in matches(run, keys, entrants).values():
            games = worker.seat(match)
            try:
                watch(partial(games.play_through, deals), games.progress, plan.timeout, may_exit=True)
            except Stalled:
                raise TrionfiError(games.hang().message) from None
    return len(deals) * sum(len(run.pairing(key).lineups) for key in keys)

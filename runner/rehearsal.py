"""Playing chosen deals of a plan in this process, to see a failure again."""

import faulthandler
from contextlib import closing
from dataclasses import replace
from functools import partial

from trionfi.base.problems import refusal
from trionfi.runner.folders.extension import extend
from trionfi.runner.plans.entrants import gather
from trionfi.runner.plans.plan import Plan
from trionfi.runner.shards.contests import contests
from trionfi.runner.shards.watchdog import Stalled, watch
from trionfi.runner.shards.worker import Worker


def play_only(plan: Plan, deals: range) -> int:
    """Play `deals` in every lineup, keep nothing, and let any error through. Returns the number of games."""
    entrants = gather(replace(plan, deals=deals.stop))
    run, keys = extend(entrants)
    faulthandler.enable(2)  # so that a crash says where it happened
    with closing(Worker(disposable=True)) as worker:
        for contest in contests(run, keys, entrants).values():
            seated = worker.seat(contest)
            try:
                watch(partial(seated.play_through, deals), seated.progress, plan.timeout, may_exit=True)
            except Stalled:
                raise refusal(seated.hang().message) from None
    return len(deals) * sum(len(run.pairing(key).lineups) for key in keys)

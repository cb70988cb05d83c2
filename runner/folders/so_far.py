"""A plan's first deals in a folder. What is decided from these alone is decided alike after a resume."""

from dataclasses import replace

from trionfi.runner.analysis.stored import StoredVariant, open_run, variants_of
from trionfi.runner.plans.entrants import Entrants
from trionfi.runner.plans.seatings import pairings
from trionfi.runner.storage.location import Location


def so_far(location: Location, entrants: Entrants) -> list[StoredVariant]:
    """In the plan's order, cut to its pairings and deals. A variant that failed short of them is left out."""
    plan, found = entrants.plan, []
    stored = {variant.name: variant for variant in variants_of([open_run(location, reading=())])}
    for name, entry in entrants.entries.items():
        wanted = [set(strategies) for strategies in pairings(plan, entry.variant.teams)]
        cut = [
            replace(pairing, deals=plan.most_deals)
            for pairing in stored[name].pairings
            if set(pairing.strategies) in wanted and pairing.deals >= plan.most_deals
        ]
        if len(cut) == len(wanted):
            found.append(replace(stored[name], pairings=cut))
    return found

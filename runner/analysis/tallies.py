"""One pass over the games, a window of deals at a time, so that memory does not grow with the run."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, pairwise, product

import numpy as np

from trionfi.runner.analysis.baselines import Baselines
from trionfi.runner.analysis.figures import Figure, Measure
from trionfi.runner.analysis.intervals import Moments, Series, Tally
from trionfi.runner.analysis.ratings import League, Pair
from trionfi.runner.analysis.series import Window
from trionfi.runner.analysis.stored import StoredVariant

_ROWS_AT_ONCE = 1 << 19  # of one pairing
_DEALS_AT_ONCE = 1 << 19  # of all a variant's pairings together


class VariantTallies:
    """The sums that one variant's figures are made from."""

    def __init__(self, variant: StoredVariant, contracts: Sequence[str]) -> None:
        self.figures: dict[Figure, Tally] = defaultdict(Tally)
        self.with_baseline: dict[Figure, Moments] = defaultdict(lambda: Moments(4))
        self.rivals: dict[Figure, Moments] = defaultdict(lambda: Moments(4))
        self.contracts = _ladder(variant, contracts) if variant.has_roles else []
        self.league = League(list(combinations(sorted(variant.strategies), 2)))


def _ladder(variant: StoredVariant, contracts: Sequence[str]) -> list[str]:
    """Of the contracts that were played in any variant, those that this one has, from the lowest."""
    if variant.record.has_taker:
        numbers = sorted(filter(str.isdecimal, variant.contracts), key=int)
        return [name for name in variant.record.ladder if name in contracts] + numbers
    rules = variant.record.rules.casefold()  # it has the ladder, with those that nobody bid
    named = [name for name in contracts if name in variant.contracts or name.casefold() in rules]
    ladder = rules.partition("ladder:")[2]
    return sorted(named, key=lambda name: ladder.find(name.casefold()))


def count(baselines: Baselines) -> tuple[dict[StoredVariant, VariantTallies], League]:
    """The tallies of each variant, and the league of all their games together."""
    contracts = sorted({name for variant in baselines for name in variant.contracts})
    tallies = {variant: VariantTallies(variant, contracts) for variant in baselines}
    strategies = sorted({name for variant in baselines for name in variant.strategies})
    overall = League(list(combinations(strategies, 2)))
    for first, end in _windows(list(baselines)):
        overall.add(_count_window(baselines, tallies, first, end))
    return tallies, overall


def first_departure(variant: StoredVariant, baseline: StoredVariant) -> tuple[int, list[str]] | None:
    """An early deal and seating that went otherwise; if possible, at the chief table with another winner."""
    if not variant.shares_deals_with(baseline):
        return None
    for first, end in _windows([variant, baseline]):
        departures = Window(variant, first, end).departures(Window(baseline, first, end))
        for table, measure in product(variant.tables, (Measure.OVERTURNED, Measure.ALTERED)):
            games = departures.get(Figure(measure, table=table))
            if games is not None and games.any():
                deal, place = np.argwhere(games.T)[0]
                pairing = next(each for each in variant.pairings if each.table == table)
                return first + int(deal), list(pairing.lineups.values())[place]
    return None


def is_compared(figure: Figure, variant: StoredVariant, baseline: StoredVariant) -> bool:
    """Whether a figure is one of the few worth comparing, and means the same in both variants."""
    if figure.opponent is not None and figure.measure is not Measure.EDGE:
        return False
    if figure.measure in (Measure.SEAT_LEAD, Measure.DEAL_SHARE, Measure.ALTERED, Measure.OVERTURNED):
        return False
    if figure.role not in (None, "taker"):
        return False
    if figure.seat is not None and (figure.strategy or variant.record.teams != baseline.record.teams):
        return False
    if figure.strategy and not variant.is_solitaire and len(variant.strategies) == 1:
        return False
    ours, theirs = (
        {frozenset(each.strategies) for each in figure.draws_on(one)} for one in (variant, baseline)
    )
    return ours == theirs


def _count_window(
    baselines: Baselines, tallies: Mapping[StoredVariant, VariantTallies], first: int, end: int
) -> dict[Pair, Series]:
    """Add some deals to the tallies. Returns the strategies' meetings in all variants."""
    everywhere: dict[Pair, Series] = {}
    held: dict[StoredVariant, Window] = {}  # a variant, its baseline, that one's baseline…
    for variant, baseline in baselines.items():
        while held and next(reversed(held)) is not baseline:
            held.popitem()
        held[variant] = Window(variant, first, end, tallies[variant].contracts)
        series = held[variant].series
        for figure, ours, theirs in _rivals(variant):
            if ours in series and theirs in series:
                tallies[variant].rivals[figure].add(end - first, [*series[ours], *series[theirs]])
        for pair, (total, games) in _add(tallies[variant], series).items():
            # Every variant has the same say, however many deals it got.
            deals = min(each.deals for each in Figure(Measure.AHEAD, *pair).draws_on(variant))
            everywhere[pair] = Series(total / deals, games / deals).plus(everywhere.get(pair))
        if baseline is not None and variant.shares_deals_with(baseline):
            for figure, departed in held[variant].departures(held[baseline]).items():
                tallies[variant].figures[figure].add(Series(departed.sum(0, dtype=float), len(departed)))
            for figure in series.keys() & held[baseline].series.keys():
                if is_compared(figure, variant, baseline):
                    both = [*series[figure], *held[baseline].series[figure]]
                    tallies[variant].with_baseline[figure].add(end - first, both)
    return everywhere


def _rivals(variant: StoredVariant) -> Iterator[tuple[Figure, Figure, Figure]]:
    """For two challengers who meet the same field and not each other: a difference, and its two terms."""
    tables, field = variant.tables, str(variant.field)
    met = {name: table for table in tables if field in table for name in table if name != field}
    for pair in combinations(sorted(met), 2):
        if pair not in tables:
            for gap, measure in ((Measure.FIELD_LEAD, Measure.FIRSTS), (Measure.FIELD_MARGIN, Measure.SCORE)):
                ours, theirs = (Figure(measure, name, table=met[name]) for name in pair)
                yield Figure(gap, *pair, table=(field,)), ours, theirs


def _add(tallies: VariantTallies, all_series: Mapping[Figure, Series]) -> dict[Pair, Series]:
    meetings = {}
    for figure, series in all_series.items():
        tallies.figures[figure].add(series)
        if figure.measure is Measure.AHEAD:
            meetings[str(figure.strategy), str(figure.opponent)] = series
    tallies.league.add(meetings)
    return meetings


def _windows(variants: Sequence[StoredVariant]) -> Iterator[tuple[int, int]]:
    """Stretches of deals small enough to hold, cut wherever a pairing ends."""
    ends = {pairing.deals for variant in variants for pairing in variant.pairings}
    for start, stop in pairwise([0, *sorted(ends)]):
        size = min(
            min(_ROWS_AT_ONCE // pairing.rows_per_deal, _DEALS_AT_ONCE // len(variant.pairings))
            for variant in variants
            for pairing in variant.pairings
            if pairing.deals >= stop
        )
        size = max(2, size // 2 * 2)  # `DEAL_SHARE` takes the deals in twos
        yield from pairwise([*range(start, stop, size), stop])

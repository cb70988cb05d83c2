"""Turns tallies into figures with intervals, and decides which of them are findings."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from trionfi.runner.analysis.baselines import Baselines
from trionfi.runner.analysis.figures import Figure, Measure
from trionfi.runner.analysis.intervals import (
    Estimate,
    Moments,
    Tally,
    games_to_tell,
    holm,
    of_squares,
    paired_difference,
    unpaired_difference,
    widest_gap,
)
from trionfi.runner.analysis.results import VariantResults
from trionfi.runner.analysis.stored import StoredVariant
from trionfi.runner.analysis.tallies import VariantTallies, count, is_compared

_EVEN = {  # their values without an edge
    Measure.AHEAD: 0.5,
    **dict.fromkeys([Measure.MARGIN, Measure.SEAT_LEAD, Measure.FIELD_LEAD, Measure.FIELD_MARGIN], 0.0),
}
_OF_SQUARES = {Measure.SPREAD: Moments.deviation, Measure.EDGE: Moments.steadiness}
_GAPS = {Measure.SEAT_LEAD: Measure.SEAT_GAP, Measure.LEAD: Measure.SKILL_GAIN}


def estimate(baselines: Baselines) -> tuple[list[VariantResults], dict[str, Estimate]]:
    """Each variant's results, and the strategies' ratings over all of them."""
    tallies, league = count(baselines)
    results: dict[StoredVariant, VariantResults] = {}
    for variant, baseline in baselines.items():
        results[variant] = VariantResults(variant, _figures(variant, tallies[variant]))
        if baseline is not None:
            _compare(results[variant], results[baseline], tallies[variant], tallies[baseline])
    mark_findings(list(results.values()))
    return list(results.values()), league.ratings(any(variant.peeked for variant in baselines))


def mark_findings(variants: Sequence[VariantResults]) -> None:
    """Put every change and every edge to one test, so that more variants bring no more false findings."""
    p_values = {}
    for variant in variants:
        for figure, change in variant.changes.items():
            p_values[variant, figure] = change.p_value()
        for figure, edge in variant.figures.items():
            if figure.measure in _EVEN and str(figure.strategy) <= str(figure.opponent):
                p_values[variant, figure] = edge.p_value(_EVEN[figure.measure])
    for variant, figure in holm(p_values):
        if figure in variant.changes:
            variant.found_changes.add(figure)
        else:
            variant.found_edges |= {figure, _reversed(figure)}


def _figures(variant: StoredVariant, tallies: VariantTallies) -> dict[Figure, Estimate]:
    figures: dict[Figure, Estimate] = {}
    for figure, tally in tallies.figures.items():
        if figure.measure in _OF_SQUARES or not tally.is_empty:
            figures |= dict(_both_ways(figure, _interval(figure.measure, tally, variant.peeked)))
        if figure.measure is Measure.EDGE:
            figures[figure.by(Measure.GAMES_TO_TELL)] = games_to_tell(figures[figure])
    for figure, both in tallies.rivals.items():
        if both.sums[1::2].all():
            scores = (
                tallies.figures[Figure(Measure.SCORE, name)] for name in (figure.strategy, figure.opponent)
            )
            reach = 1.0 if figure.measure.is_fraction else max(each.reach for each in scores)
            figures |= dict(_both_ways(figure, paired_difference(both, reach, variant.peeked)))
    leads = defaultdict(list)
    for figure in tallies.figures:
        if figure.measure in _GAPS and figure in figures:
            leads[Figure(_GAPS[figure.measure], table=figure.table)].append(figures[figure])
    figures |= {gap: widest_gap(some) for gap, some in leads.items()}
    for strategy, rating in tallies.league.ratings(variant.peeked).items():
        figures[Figure(Measure.RATING, strategy)] = rating
    order = list(Measure)
    return dict(sorted(figures.items(), key=lambda item: order.index(item[0].measure)))


def _interval(measure: Measure, tally: Tally, peeked: bool) -> Estimate:
    if measure.is_rate:
        return tally.rate(peeked)
    if measure in _OF_SQUARES:
        found = of_squares(tally.moments, _OF_SQUARES[measure], peeked)
        return found.clipped(0, float("inf")) if measure is Measure.SPREAD else found
    mean = tally.mean(peeked)
    if measure is Measure.DEAL_SHARE:
        return mean.clipped(0, 1)
    return mean.clipped(0, float("inf")) if measure in (Measure.CHOICES, Measure.LENGTH) else mean


def _both_ways(figure: Figure, found: Estimate) -> Iterator[tuple[Figure, Estimate]]:
    """A figure and, if it is of two strategies, the same from the other's side."""
    yield figure, found
    if figure.opponent is not None:
        yield _reversed(figure), found.taken_from(1.0 if figure.measure is Measure.AHEAD else 0.0)


def _reversed(figure: Figure) -> Figure:
    return figure._replace(strategy=figure.opponent, opponent=figure.strategy)


def _compare(
    variant: VariantResults, baseline: VariantResults, ours: VariantTallies, theirs: VariantTallies
) -> None:
    variant.baseline = baseline
    peeked = variant.stored.peeked or baseline.stored.peeked
    scores_are_wins = variant.score_is_win and baseline.score_is_win
    for figure, here in variant.figures.items():
        there = baseline.figures.get(figure)
        if there is None or figure not in ours.figures:
            continue
        if not is_compared(figure, variant.stored, baseline.stored):
            continue
        if figure.measure in (Measure.VOID, Measure.CAPPED) and here.value == there.value == 0:
            continue
        if figure.measure in (Measure.SCORE, Measure.SPREAD) and scores_are_wins:
            continue
        if not variant.is_paired:
            variant.changes[figure] = unpaired_difference(here, there)
        elif figure.measure in _OF_SQUARES:
            if (both := ours.with_baseline[figure]).deals:
                variant.changes[figure] = of_squares(both, _OF_SQUARES[figure.measure], peeked)
        elif (both := ours.with_baseline[figure]).sums[1::2].all():
            reach = max(ours.figures[figure].reach, theirs.figures[figure].reach)
            change = paired_difference(both, reach, peeked)
            variant.changes[figure] = change.clipped(-1, 1) if figure.measure.is_rate else change

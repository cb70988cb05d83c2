"""Which charts a summary calls for, so that one variant fills a page and hundreds still fit one."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from trionfi.runner.analysis import wording
from trionfi.runner.analysis.database import connect
from trionfi.runner.analysis.digits import interval
from trionfi.runner.analysis.distributions import Distribution, distributions
from trionfi.runner.analysis.figures import Figure, Measure
from trionfi.runner.analysis.intervals import Estimate
from trionfi.runner.analysis.report import drawing
from trionfi.runner.analysis.report.drawing import Chart, Dot
from trionfi.runner.analysis.results import VariantResults
from trionfi.runner.analysis.summary import Summary

_MOST_DOTS = 12
_MOST_CURVES = 10
_MOST_HISTOGRAMS = 12
_BOXES_TO_A_CHART = 15


def opening(summary: Summary) -> list[Chart]:
    """The win rates themselves, and what the variants change in them."""
    charts = []
    rates = [
        _dot(variant, figure, variant.figures[figure], alone=len(summary.variants) == 1)
        for variant in summary.variants
        for figure in (variant.players if len(summary.variants) == 1 else variant.chief_players)
        if figure in variant.figures
    ]
    if 0 < len(rates) <= _MOST_DOTS:
        charts.append(drawing.dots("How often each wins", "% of games", rates, 100))
    followers = _grouped((each for each in summary.variants if each.baseline), lambda each: each.baseline)
    for group in followers:
        if not all(each.stored.record.varied for each in (_root(group[0]), *group)):  # a sweep has its curves
            charts += _changes(group)
    return charts


def ratings(summary: Summary) -> list[Chart]:
    rows = [
        Dot(name, rating, interval(rating, Measure.RATING, signed=True))
        for name, rating in summary.ratings.items()
    ]
    title = "Ratings over all variants" if len(summary.variants) > 1 else "Ratings"
    charts = [drawing.dots(title, "Elo, against the average", rows, 1)] if rows else []
    each_variant = {
        variant.name: [rated[name].value if name in rated else math.nan for name in summary.ratings]
        for variant in summary.variants
        if (rated := variant.ratings)
    }
    if len(each_variant) > _MOST_DOTS:
        charts.append(
            drawing.heat_map("Elo in each variant", list(summary.ratings), each_variant, heat_scale(summary))
        )
    return charts


def heat_scale(summary: Summary) -> float:
    """The rating that gets the deepest colour. Where all gaps are small, the map stays pale."""
    return max([50, *(abs(each.value) for variant in summary.variants for each in variant.ratings.values())])


def sweeps(summary: Summary) -> list[Chart]:
    """Win rates and scores along each sweep. In a grid, the name with most values runs across."""
    swept = (variant for variant in summary.variants if variant.stored.record.varied)
    found = [
        curve
        for sweep in _grouped(swept, lambda each: (each.stored.record.base, *each.stored.record.varied))
        for curve in _curves(sweep)
    ]
    charts = []
    for alike in _grouped(found, lambda curve: (curve.across, curve.measure, curve.table)):
        parts = (
            [alike] if len(alike) <= len(drawing.COLOURS) else _grouped(alike, lambda curve: curve.label[:2])
        )
        charts += [_sweep_chart(some) for part in parts for some in _batches(part, _MOST_CURVES)]
    return charts


def scores(summary: Summary) -> list[Chart]:
    """A histogram for each variant whose score says more than who won; for many, a row each."""
    scored = [variant for variant in summary.variants if variant.figures and not variant.score_is_win]
    with connect() as connection:
        found = {variant: lines for variant in scored if (lines := distributions(connection, variant.stored))}
    charts: list[Chart] = []
    for family in _grouped(found, _root):
        if len(family) > _MOST_HISTOGRAMS:
            charts += _boxes({variant: found[variant] for variant in family})
        else:
            charts += [drawing.histograms(f"Scores in {variant.name}", found[variant]) for variant in family]
    return charts


def _dot(variant: VariantResults, figure: Figure, found: Estimate, alone: bool = False) -> Dot:
    player = wording.player(figure, variant.stored)
    return Dot(player if alone else f"{variant.name}, {player}", found, interval(found, figure.measure))


def _changes(group: Sequence[VariantResults]) -> Iterator[Chart]:
    """The largest changes among variants of one baseline."""
    baseline = group[0].baseline
    assert baseline is not None
    changes = [(each, figure) for each in group for figure in each.chief_players if figure in each.changes]
    changes.sort(
        key=lambda pair: (pair[1] not in pair[0].found_changes, -abs(pair[0].changes[pair[1]].value))
    )
    players = {wording.who(figure, variant.stored) for variant, figure in changes}
    rows = [
        Dot(
            variant.name + (f", {wording.player(figure, variant.stored)}" if len(players) > 1 else ""),
            variant.changes[figure],
            interval(variant.changes[figure], figure.measure, signed=True),
            figure in variant.found_changes,
        )
        for variant, figure in changes[:_MOST_DOTS]
    ]
    if rows:
        title = (
            f"Change in how often {players.pop() if len(players) == 1 else 'each'} wins, from {baseline.name}"
        )
        title += f": the {len(rows)} largest of {len(changes)}" if len(rows) < len(changes) else ""
        rows.sort(key=lambda row: -row.estimate.value)
        key = "" if all(row.is_strong for row in rows) else " (hollow: may be chance)"
        yield drawing.dots(title, f"percentage points{key}", rows, 100)


class _Curve(NamedTuple):
    across: str
    measure: Measure
    table: tuple[int, ...]
    label: tuple[str, str, str]  # the variant, the player, and the values of a grid's other names
    points: dict[str, Estimate]


def _curves(sweep: Sequence[VariantResults]) -> Iterator[_Curve]:
    record = sweep[0].stored.record
    across = max(record.varied, key=lambda name: len({each.stored.record.varied[name] for each in sweep}))

    def others(variant: VariantResults) -> str:
        return ", ".join(
            f"{name}={value}" for name, value in variant.stored.record.varied.items() if name != across
        )

    measures = [Measure.WINS] if not all(variant.is_always_won for variant in sweep) else []
    measures += [Measure.SCORE] if not all(variant.score_is_win for variant in sweep) else []
    for measure in measures:
        for line in _grouped(sweep, others):
            for wins in dict.fromkeys(figure for variant in line for figure in variant.chief_players):
                figure = wins if measure is Measure.WINS else wins.by(measure)
                points = {
                    each.stored.record.varied[across]: each.figures[figure]
                    for each in line
                    if figure in each.figures
                }
                label = record.base, wording.player(figure, line[0].stored), others(line[0])
                if len(points) > 1:
                    yield _Curve(across, measure, tuple(record.teams), label, points)


def _sweep_chart(curves: Sequence[_Curve]) -> Chart:
    """What all the curves' labels share goes in the title, and the rest in the legend."""
    across, measure, _, first, _ = curves[0]
    differs = [len({curve.label[at] for curve in curves}) > 1 for at in range(len(first))]
    differs[1] |= not any(differs)
    lines = {
        ", ".join(part for part, own in zip(each.label, differs, strict=True) if own): each.points
        for each in curves
    }
    shared = ", ".join(part for part, own in zip(first, differs, strict=True) if part and not own)
    what, y_axis, scale = (
        ("Wins", "% of games won", 100) if measure is Measure.WINS else ("Score", "mean score", 1)
    )
    return drawing.curves(
        f"{what} by {across}" + (f" ({shared})" if shared else ""), across, y_axis, lines, scale
    )


def _boxes(found: dict[VariantResults, dict[str, Distribution]]) -> Iterator[Chart]:
    """Charts on one scale, with the first player of each variant."""
    rows = {variant.name: next(iter(lines.values())) for variant, lines in found.items()}
    players = " or ".join(dict.fromkeys(next(iter(lines)) for lines in found.values()))
    ends = [float(end) for each in rows.values() for end in each.quantiles(0.05, 0.95)]
    batches = _batches(list(rows.items()), _BOXES_TO_A_CHART)
    for number, batch in enumerate(batches, 1):
        title = f"Scores: {players}" + (f" ({number} of {len(batches)})" if len(batches) > 1 else "")
        yield drawing.boxes(title, dict(batch), (min(ends), max(ends)))


def _root(variant: VariantResults) -> VariantResults:
    return variant if variant.baseline is None else _root(variant.baseline)


_Item = TypeVar("_Item")


def _grouped(items: Iterable[_Item], key: Callable[[_Item], Hashable]) -> list[list[_Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())


def _batches(items: Sequence[_Item], size: int) -> list[Sequence[_Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]

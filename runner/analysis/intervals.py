"""From sums over deals to 95% intervals. The deal is the unit: its games are not independent."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from statistics import NormalDist
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from trionfi.runner.analysis.sequential import RISK, critical_value

Floats = NDArray[np.float64]
PerDeal = Floats | float  # a float stands for the same number in every deal

Z = NormalDist().inv_cdf(1 - RISK / 2)

# Spread is reckoned as if this many more deals had come out at the extreme, so that what has not
# varied yet still gets an interval. It is the "rule of three", rounded up.
_UNSEEN_DEALS = 4


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval, and the number of deals behind it."""

    value: float
    low: float
    high: float
    deals: int

    @property
    def half_width(self) -> float:
        return (self.high - self.low) / 2

    def p_value(self, null: float = 0.0) -> float:
        """The chance of a result this far from `null`, if that were the truth."""
        if self.value == null:
            return 1.0
        towards_null = self.low if self.value > null else self.high
        return math.erfc(Z * (self.value - null) / (self.value - towards_null) / math.sqrt(2))

    def taken_from(self, whole: float) -> "Estimate":
        return Estimate(whole - self.value, whole - self.high, whole - self.low, self.deals)

    def clipped(self, least: float, most: float) -> "Estimate":
        value, low, high = (min(most, max(least, end)) for end in (self.value, self.low, self.high))
        return Estimate(value, low, high, self.deals)


class Series(NamedTuple):
    """A figure, deal by deal: it is the sum of the totals over the sum of the weights."""

    total: Floats
    weight: PerDeal

    def plus(self, other: "Series | None") -> "Series":
        return self if other is None else Series(self.total + other.total, self.weight + other.weight)


class Moments:
    """The sums, and the sums of products, of a few numbers that each deal gives."""

    def __init__(self, size: int) -> None:
        self.deals = 0
        self.sums = np.zeros(size)
        self.products = np.zeros((size, size))

    def add(self, deals: int, columns: Sequence[PerDeal]) -> None:
        varying = {at: each for at, each in enumerate(columns) if isinstance(each, np.ndarray)}
        sums = np.array(
            [varying[at].sum() if at in varying else each * deals for at, each in enumerate(columns)]
        )
        products = np.outer(sums, sums) / deals  # exact wherever one of the two is constant
        if len(varying) > 4:
            rows = np.array(list(varying.values()))
            products[np.ix_(list(varying), list(varying))] = rows @ rows.T
        else:  # for so few, a matrix product costs more in copying and in threads than it saves
            for (at, one), (to, other) in combinations_with_replacement(varying.items(), 2):
                products[at, to] = products[to, at] = np.einsum("i,i", one, other)
        self.deals += deals
        self.sums += sums
        self.products += products

    def ratio(self, at: int = 0) -> tuple[float, Floats]:
        """Column `at` over the next, and the weights that give one deal's pull on that ratio."""
        total, weight = self.sums[at : at + 2]
        pull = np.zeros(len(self.sums))
        pull[at : at + 2] = 1 / weight, -total / weight**2
        return float(total / weight), pull

    def deviation(self, at: int = 0) -> tuple[float, Floats]:
        """The standard deviation of some numbers, whose mean is column `at` and mean square the next."""
        mean, square = self.sums[at : at + 2] / self.deals
        value, pull = math.sqrt(max(0.0, square - mean**2)), np.zeros(len(self.sums))
        if value > 1e-6 * abs(mean):  # less is rounding
            pull[at : at + 2] = np.array([-mean, 0.5]) / value / self.deals
        return value, pull

    def steadiness(self, at: int = 0) -> tuple[float, Floats]:
        """From such columns, the mean over the root mean square: from -1 to 1, whatever the scale."""
        (total, squares), pull = self.sums[at : at + 2], np.zeros(len(self.sums))
        if not squares:
            return 0.0, pull
        root = math.sqrt(self.deals * squares)
        pull[at : at + 2] = 1 / root, -total / root / squares / 2
        return float(total / root), pull

    def variance(self, pull: Floats) -> float:
        return max(0.0, float(pull @ self.products @ pull - (pull @ self.sums) ** 2 / self.deals))

    def effective_deals(self, at: int = 0) -> float:
        """How many deals of equal weight the ratio at `at` is worth: fewer if some were void."""
        return float(self.sums[at + 1] ** 2 / self.products[at + 1, at + 1])


class Tally:
    """All that is kept of one figure, however many deals are added."""

    def __init__(self) -> None:
        self.moments = Moments(2)
        self._least, self._most = math.inf, -math.inf

    def add(self, series: Series) -> None:
        total, weight = series
        self.moments.add(len(total), series)
        if isinstance(weight, np.ndarray):
            total, weight = total[weight > 0] / weight[weight > 0], 1.0
        self._least = min(self._least, total.min(initial=math.inf) / weight)
        self._most = max(self._most, total.max(initial=-math.inf) / weight)

    @property
    def is_empty(self) -> bool:
        return not self.moments.sums[1]

    @property
    def reach(self) -> float:
        """How far from the mean a deal has been seen to land, and at least 1."""
        mean = self.moments.ratio()[0]
        return float(max(1.0, self._most - mean, mean - self._least))

    def rate(self, peeked: bool = False) -> Estimate:
        """Wilson's interval, which is for wins and losses, carried over to per-deal means in two ways.

        With the observed spread it allows for deals not yet seen; but it then leans too far towards a half
        if the spread is small. So it is joined with that of as many wins and losses as would be equally
        precise (Korn and Graubard). For wins and losses the two are the same.
        """
        value, pull = self.moments.ratio()
        deals, variance = self.moments.effective_deals(), self.moments.variance(pull)
        z = critical(self.moments.deals, peeked)
        ends = [value, *wilson(value, deals * variance, deals, z)]
        if variance and (spread := value * (1 - value)) > 0:
            ends += wilson(value, spread, spread / variance, z)
        return Estimate(value, min(ends), max(ends), self.moments.deals).clipped(0, 1)

    def mean(self, peeked: bool = False) -> Estimate:
        value, pull = self.moments.ratio()
        variance = self.moments.variance(pull) + unseen_variance(self.reach, self.moments.effective_deals())
        return _around(value, variance, self.moments.deals, peeked)


def critical(deals: int, peeked: bool) -> float:
    """Standard errors to each side. A run that could stop at a lucky moment needs more."""
    return critical_value(deals) if peeked else Z


def paired_difference(both: Moments, reach: float, peeked: bool = False) -> Estimate:
    """The first series less the second, from the moments of both on the same deals."""
    (first, first_pull), (second, second_pull) = both.ratio(0), both.ratio(2)
    deals = min(both.effective_deals(0), both.effective_deals(2))
    variance = both.variance(first_pull - second_pull) + unseen_variance(reach, deals)
    return _around(first - second, variance, both.deals, peeked)


Statistic = Callable[[Moments, int], tuple[float, Floats]]


def of_squares(moments: Moments, statistic: Statistic, peeked: bool = False) -> Estimate:
    """A statistic of a mean and a mean square. Given two such pairs, the first's less the second's."""
    value, pull = statistic(moments, 0)
    other, other_pull = statistic(moments, 2) if len(moments.sums) > 2 else (0.0, 0 * pull)
    unseen = unseen_variance(max(1.0, 2 * abs(value), 2 * abs(other)), moments.deals)
    return _around(value - other, moments.variance(pull - other_pull) + unseen, moments.deals, peeked)


def games_to_tell(edge: Estimate) -> Estimate:
    """How many games it takes for the better player's total to be ahead three times in four."""
    size = abs(edge.value)
    value, low, high = (
        max(1.0, NormalDist().inv_cdf(0.75) ** 2 * (1 / end**2 - 1)) if end > 1e-9 else math.inf
        for end in (size, size + edge.half_width, size - edge.half_width)
    )
    return Estimate(value, low, high, edge.deals)


def unpaired_difference(first: Estimate, second: Estimate) -> Estimate:
    """The first less the second, where they saw different deals (Newcombe's method)."""
    value = first.value - second.value
    below = math.hypot(first.value - first.low, second.high - second.value)
    above = math.hypot(first.high - first.value, second.value - second.low)
    return Estimate(value, value - below, value + above, min(first.deals, second.deals))


def widest_gap(gaps: Sequence[Estimate]) -> Estimate:
    """The largest of some differences of rates. Picking the largest takes a wider interval (Bonferroni)."""
    stretch = NormalDist().inv_cdf(1 - RISK / 2 / len(gaps)) / Z
    return Estimate(
        max(abs(gap.value) for gap in gaps),
        max(abs(gap.value) - stretch * gap.half_width for gap in gaps),
        max(abs(gap.value) + stretch * gap.half_width for gap in gaps),
        min(gap.deals for gap in gaps),
    ).clipped(0, 1)


_Claim = TypeVar("_Claim", bound=Hashable)


def holm(p_values: Mapping[_Claim, float]) -> set[_Claim]:
    """The claims that stand, with a 5% risk that even one of them is chance."""
    standing = set()
    for rank, claim in enumerate(sorted(p_values, key=p_values.__getitem__)):
        if p_values[claim] > RISK / (len(p_values) - rank):
            break
        standing.add(claim)
    return standing


def wilson(rate: float, spread: float, deals: float, z: float) -> tuple[float, float]:
    centre = (deals * rate + z**2 / 2) / (deals + z**2)
    half = z * math.sqrt(deals * spread + z**2 / 4) / (deals + z**2)
    return centre - half, centre + half


def unseen_variance(reach: float, deals: float) -> float:
    return _UNSEEN_DEALS * (reach / deals) ** 2


def _around(value: float, variance: float, deals: int, peeked: bool) -> Estimate:
    half = critical(deals, peeked) * math.sqrt(variance)
    return Estimate(value, value - half, value + half, deals)

"""Reads each figure off the games of some deals."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from trionfi.base.problems import refusal
from trionfi.runner.analysis.figures import Figure, Measure
from trionfi.runner.analysis.games import Games
from trionfi.runner.analysis.intervals import Floats, PerDeal, Series
from trionfi.runner.analysis.roles import Roles, of_hands
from trionfi.runner.analysis.stored import StoredVariant, Table

_LARGEST_SCORE = 1e100  # sums of squares must stay finite
_LARGEST_DETAIL = 1e70  # and of fourth powers, for a spread

_Parts = Iterator[tuple[Figure, Series]]


class _Results(NamedTuple):
    """How the sides that one strategy played did, indexed by [side, deal]."""

    strategy: str
    score: Floats
    outcome: Floats
    won: Floats


class Marks(NamedTuple):
    """A number for each game, by [lineup, deal], which tells it from the same game under other rules."""

    lineups: list[list[str]]
    course: Floats  # from the scores, the length and the number of choices
    winners: Floats


class Window:
    """Each figure for the deals from `first` up to `end`, which no pairing may have played only part of.

    A figure is left out unless all its pairings have played these deals, so one that is further on
    cannot tilt it.
    """

    def __init__(self, variant: StoredVariant, first: int, end: int, contracts: Sequence[str] = ()) -> None:
        self.series: dict[Figure, Series] = {}
        self._marks: dict[Table, Marks] = {}
        for figure, series in self._parts(variant, first, end, contracts):
            self.series[figure] = series.plus(self.series.get(figure))
        if any(pairing.deals < end for pairing in variant.pairings):
            for figure in list(self.series):
                if any(pairing.deals < end for pairing in figure.draws_on(variant)):
                    del self.series[figure]

    def departures(self, baseline: "Window") -> dict[Figure, np.ndarray]:
        """Which games, by [lineup, deal], went otherwise than the baseline's."""
        found = {}
        for table, ours in self._marks.items():
            if (theirs := baseline._marks.get(table)) and theirs.lineups == ours.lineups:
                overturned = ours.winners != theirs.winners
                found[Figure(Measure.ALTERED, table=table)] = overturned | (ours.course != theirs.course)
                found[Figure(Measure.OVERTURNED, table=table)] = overturned
        return found

    def _parts(self, variant: StoredVariant, first: int, end: int, contracts: Sequence[str]) -> _Parts:
        lines = variant.record.line_columns
        columns = ["score", "outcome", "ended", "choices", "length", *lines.values()]
        columns += ["role", "contract"] if variant.has_roles else []
        alone: dict[str, _Results] = {}
        lowest_is_best = variant.record.lowest_is_best
        for pairing in variant.pairings:
            if pairing.deals < end:
                continue
            sides, table = _Sides(pairing.read(first, end, columns), variant.sides), pairing.table
            if not _is_within(sides.score, _LARGEST_SCORE):
                raise refusal(
                    f"{variant.name} has scores beyond ±{_LARGEST_SCORE:g}, too large to summarise",
                    f"Its games are stored in {variant.run.location}, and `trionfi query` can read them.",
                )
            self._marks[table] = sides.marks()
            course = list(sides.course())
            yield from course
            yield from sides.by_strategy()
            details = [*course, *sides.scoring(lines)]
            if variant.is_solitaire:
                alone[table[0]] = sides.results_of(table[0], 0)
            else:
                details += sides.first_places(variant.has_two_sides)
                yield from sides.by_seat()
                if variant.has_roles and variant.record.several_hands:
                    seated = _seats(list(pairing.lineups.values()))
                    yield from of_hands(pairing, first, end, seated, lowest_is_best).figures(table, contracts)
                elif variant.has_roles:
                    yield from sides.roles().figures(table, contracts)
                if len(table) == 2:
                    yield from sides.meeting(table[0], table[1], lowest_is_best)
            yield from ((figure._replace(table=table), series) for figure, series in details)
        # Solitaire players never sit together, but they meet the same deals.
        for one, other in combinations(sorted(alone), 2):
            yield from _duel(alone[one], alone[other], 1.0, lowest_is_best)
            yield Figure(Measure.DEAL_SHARE), _deal_share(alone[one].outcome, alone[other].outcome)


class _Sides:
    """One pairing's games, with a column for each side: arrays indexed by [lineup, side, deal]."""

    def __init__(self, games: Games, sides: list[int]) -> None:
        self._games = games
        self._sides = sides
        self._columns = sides if len(sides) < len(games.lineups[0]) else slice(None)
        self._seated = np.array(games.lineups, dtype=object)[:, sides]
        self.score = games.numbers("score")[:, self._columns]
        self._outcome = games.numbers("outcome")[:, self._columns]
        self._won = (self._outcome == 1).astype(float)
        self._void = np.isnan(self._outcome[:, 0])
        self._decided: list[PerDeal] = [1.0] * len(self._void)
        if self._void.any():
            self._outcome = np.nan_to_num(self._outcome)
            self._decided = list(1.0 - self._void)

    def marks(self) -> Marks:
        choices, length = (self._games.numbers(name) for name in ("choices", "length"))
        columns = [*self.score.swapaxes(0, 1), *choices.swapaxes(0, 1), length[:, 0]]
        return Marks(self._games.lineups, _mixed(columns), _mixed(list(self._outcome.swapaxes(0, 1))))

    def course(self) -> _Parts:
        """How the games went, whoever won."""
        games = float(len(self._seated))
        yield Figure(Measure.CHOICES), Series(_sum(_sum(self._games.numbers("choices"))), games)
        yield Figure(Measure.LENGTH), Series(_sum(self._games.numbers("length")[:, 0]), games)
        yield Figure(Measure.CAPPED), Series(_sum(self._games.equal("ended", "capped")[:, 0]), games)
        if len(self._sides) > 1:
            yield Figure(Measure.VOID), Series(_sum(self._void), games)
            yield Figure(Measure.DRAWS), Series(_sum(self._outcome.max(axis=1) == 0.5), sum(self._decided))

    def by_strategy(self) -> _Parts:
        for (lineup, side), strategy in np.ndenumerate(self._seated):
            yield from self._wins_and_score(lineup, side, Figure(Measure.WINS, strategy))

    def by_seat(self) -> _Parts:
        for (lineup, side), strategy in np.ndenumerate(self._seated):
            yield from self._wins_and_score(lineup, side, Figure(Measure.WINS, seat=self._sides[side]))
            yield from self._wins_and_score(
                lineup, side, Figure(Measure.WINS, strategy, seat=self._sides[side])
            )
        yield from self._seat_leads(self._won)

    def _seat_leads(self, won: Floats) -> _Parts:
        wins = _sum(won)
        for (side, seat), (other, other_seat) in combinations(enumerate(self._sides), 2):
            figure = Figure(Measure.SEAT_LEAD, seat=seat, other_seat=other_seat)
            yield figure, Series(wins[side] - wins[other], sum(self._decided))

    def roles(self) -> Roles:
        seated = {name: its[..., None] for name, its in _seats(self._games.lineups).items()}
        outcome, score = np.nan_to_num(self._games.numbers("outcome")), self._games.numbers("score")
        return Roles(self._games.equal, ~self._void[:, None], outcome, score, seated, lambda x: _sum(_sum(x)))

    def first_places(self, has_two_sides: bool) -> _Parts:
        """Wins with ties split, and scores, for each strategy by itself."""
        firsts = with_ties_split(self._outcome, has_two_sides)
        yield from self._seat_leads(firsts)
        seated = _players(self._seated)
        for strategy, its in ({None: self._seated != ""} | seated).items():
            for seat in (None, *self._sides):
                if seat is None and strategy not in seated:
                    continue
                chosen = its & [seat in (None, side) for side in self._sides]
                score = Figure(Measure.SCORE, strategy, seat=seat)
                yield score, Series(_sum(self.score[chosen]), float(chosen.sum()))
                if strategy is not None or seat is not None:
                    series = Series(_sum(firsts[chosen]), self._count(chosen.sum(axis=1)))
                    yield score.by(Measure.FIRSTS), series

    def scoring(self, lines: dict[str, str]) -> _Parts:
        """The spread of scores, and each strategy's score lines in the games not void."""
        if _is_within(self.score, _LARGEST_DETAIL):
            yield Figure(Measure.SPREAD), _with_squares(self.score)
        games = sum(self._decided)
        players = _seats(self._games.lineups).items()
        for name, column in lines.items():
            values = np.where(self._void[:, None], 0.0, self._games.numbers(column))
            if not _is_within(values, _LARGEST_DETAIL):
                continue
            for strategy, its in players:
                mean = Series(_sum(values[its]), self._count(its.sum(axis=1)))
                yield Figure(Measure.LINE, strategy, name=name), mean
                has_any = ((values != 0) & its[..., None]).any(axis=1)
                yield Figure(Measure.LINE_RATE, strategy, name=name), Series(_sum(has_any), games)

    def _count(self, in_each_lineup: np.ndarray) -> PerDeal:
        """So many seats of each lineup, less those of void games."""
        return sum(int(seats) * each for seats, each in zip(in_each_lineup, self._decided, strict=True))

    def results_of(self, strategy: str, lineup: int) -> _Results:
        its = self._seated[lineup] == strategy
        sides = slice(None) if its.all() else its  # a slice copies nothing
        return _Results(strategy, *(each[lineup, sides] for each in (self.score, self._outcome, self._won)))

    def meeting(self, one: str, other: str, lowest_is_best: bool) -> _Parts:
        """The two strategies against each other, with each deal weighing 1."""
        share = 1 / len(self._seated)
        for lineup, decided in enumerate(self._decided):
            ours, theirs = self.results_of(one, lineup), self.results_of(other, lineup)
            for figure, (total, weight) in _duel(ours, theirs, decided, lowest_is_best):
                yield figure, Series(total * share, weight * share)
        for lineup, mirror in combinations(range(len(self._seated)), 2):
            if (self._seated[lineup] != self._seated[mirror]).all():
                yield Figure(Measure.DEAL_SHARE), _deal_share(self._outcome[lineup], self._outcome[mirror])

    def _wins_and_score(self, lineup: int, side: int, wins: Figure) -> _Parts:
        yield wins, Series(self._won[lineup, side], self._decided[lineup])
        yield wins.by(Measure.SCORE), Series(self.score[lineup, side], 1.0)


def with_ties_split(outcome: Floats, has_two_sides: bool) -> Floats:
    """First places, from outcomes by [lineup, side, deal]. Where bidding makes two sides, each gets half."""
    tied = outcome == 0.5
    if has_two_sides or not tied.any():
        return outcome
    firsts: Floats = (outcome == 1) + tied / np.maximum(1, tied.sum(axis=1, keepdims=True))
    return firsts


def _duel(ours: _Results, theirs: _Results, decided: PerDeal, lowest_is_best: bool) -> _Parts:
    margins = ours.score[:, None] - theirs.score
    higher = np.sign(margins).mean(axis=(0, 1))
    ahead = (1 - higher if lowest_is_best else 1 + higher) / 2
    pair = ours.strategy, theirs.strategy
    yield Figure(Measure.AHEAD, *pair), Series(ahead * decided, decided)
    yield Figure(Measure.MARGIN, *pair), Series(ours.score.mean(0) - theirs.score.mean(0), 1.0)
    yield Figure(Measure.LEAD, *pair), Series(ours.won.mean(0) - theirs.won.mean(0), decided)
    if _is_within(margins, _LARGEST_DETAIL):
        yield Figure(Measure.EDGE, *pair, table=pair), _with_squares(-margins if lowest_is_best else margins)


def _players(seated: np.ndarray) -> dict[str | None, np.ndarray]:
    """Where each strategy sits. One that fills the table needs no name."""
    names = sorted(set(seated.flat))
    return {name if len(names) > 1 else None: seated == name for name in names}


def _seats(lineups: list[list[str]]) -> dict[str | None, np.ndarray]:
    return _players(np.array(lineups, dtype=object))


def _with_squares(values: Floats) -> Series:
    """For each deal, the mean of some numbers, and in place of a weight their mean square."""
    rows = values.reshape(-1, values.shape[-1])
    return Series(_sum(rows) / len(rows), _sum(rows**2) / len(rows))


def _mixed(columns: Sequence[Floats]) -> Floats:
    """A sum in which no change of one column makes up for that of another."""
    total: Floats = np.zeros(columns[0].shape)
    for place, column in enumerate(columns, 1):
        total += column * np.cos(place)
    return total


def _is_within(values: Floats, limit: float) -> bool:
    return bool(values.min() >= -limit and values.max() <= limit)


def _deal_share(one: Floats, other: Floats) -> Series:
    """Covariance over variance, from outcomes [side, deal] of the same deals in different hands.

    Differences between neighbouring deals stand in for deviations from the mean, which is not known
    yet. Each two deals give one entry.
    """
    end = one.shape[1] // 2 * 2
    (a, next_a), (b, next_b) = ((each[:, 0:end:2], each[:, 1:end:2]) for each in (one, other))
    covariance, variance = np.zeros((2, one.shape[1]))
    covariance[0:end:2] = _sum((a - next_a) * (b - next_b)) / 2
    variance[0:end:2] = (
        _sum((a - next_a) ** 2 + (b - next_b) ** 2 + (a - next_b) ** 2 + (b - next_a) ** 2) / 8
    )
    return Series(covariance, variance)


def _sum(array: np.ndarray) -> Floats:
    """Add up along the first axis, as floats."""
    total: Floats = array[0].astype(float, copy=False) if len(array) == 1 else array.sum(0, dtype=float)
    return total
